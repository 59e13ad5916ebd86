# /// script
# dependencies = ["torch>=1.10"]
#
# [tool.torchmatrix]
# title = "SequentialLR's get_last_lr fails"
# kind = "bug"
# sources = ["https://github.com/pytorch/pytorch/issues/69794"]
# cause = "In 1.10, the release that added it, SequentialLR never stores the rate that get_last_lr returns."
# fix = "Read the rate from the optimizer's param_groups, or upgrade to 1.11."
#
# [[tool.torchmatrix.expect]]
# torch = "<1.11"
# status = "error"
# type = "AttributeError"
# message = "'SequentialLR' object has no attribute '_last_lr'"
# ///
import torch
from torch.optim.lr_scheduler import SequentialLR, StepLR

optimizer = torch.optim.SGD([torch.zeros(1, requires_grad=True)], lr=1.0)
scheduler = SequentialLR(optimizer, [StepLR(optimizer, 1, 0.5), StepLR(optimizer, 1, 0.25)], milestones=[3])
optimizer.step()
scheduler.step()
rates = scheduler.get_last_lr()
assert rates == [0.5], f"the rates are {rates}"
