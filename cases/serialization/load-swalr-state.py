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
