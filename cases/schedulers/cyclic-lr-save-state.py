# /// script
# dependencies = ["torch>=1.1"]
#
# [tool.torchmatrix]
# title = "The state of CyclicLR cannot be saved"
# kind = "regression"
# sources = ["https://github.com/pytorch/pytorch/issues/88684", "https://github.com/pytorch/pytorch/issues/90414"]
# cause = """In 1.13 the state dict holds a weak reference to the scheduler's scale function, which pickle refuses. \
#   2.0 leaves it out."""
# fix = "Drop _scale_fn_ref from the state before saving it; a new scheduler makes its own."
# recorded = [
#   "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0", "1.12.1",
#   "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1", "2.10.0",
#   "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.13,<2.0"
# status = "error"
# type = "TypeError"
# message = "pickle 'WeakMethod' object"
# ///
import io

import torch

optimizer = torch.optim.SGD([torch.zeros(1, requires_grad=True)], lr=0.1, momentum=0.9)
scheduler = torch.optim.lr_scheduler.CyclicLR(optimizer, base_lr=0.1, max_lr=1.0)
state = scheduler.state_dict()
torch.save(state, io.BytesIO())
