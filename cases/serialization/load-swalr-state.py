# /// script
# dependencies = ["torch>=1.7"]
#
# [tool.torchmatrix]
# title = "torch.load refuses the state_dict of torch's own SWALR scheduler"
# kind = "regression"
# sources = ["https://github.com/pytorch/pytorch/issues/163105"]
# cause = """SWALR kept its annealing function in its state_dict until 2.10, and the weights_only=True default of 2.6 \
#   does not load functions."""
# fix = "Leave anneal_func out of the saved state: the constructor sets it again."
# recorded = [
#   "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0", "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1",
#   "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1", "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0",
#   "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.6,<2.10"
# status = "error"
# type = "UnpicklingError"
# message = "getattr was not an allowed global"
# ///
import io

import torch
from torch.optim.swa_utils import SWALR

optimizer = torch.optim.SGD([torch.zeros(1, requires_grad=True)], lr=0.1)
scheduler = SWALR(optimizer, swa_lr=0.01)
state = scheduler.state_dict()
file = io.BytesIO()
torch.save(state, file)
file.seek(0)
scheduler.load_state_dict(torch.load(file))
