# /// script
# dependencies = ["torch>=1.10"]
#
# [tool.torchmatrix]
# title = "SequentialLR's get_last_lr fails"
# kind = "bug"
# sources = ["https://github.com/pytorch/pytorch/issues/69794"]
# cause = "In 1.10, the release that added it, SequentialLR never stores the rate that get_last_lr returns."
# fix = "Read the rate from the optimizer's param_groups, or upgrade to 1.11."
# recorded = [
#   "1.10.2", "1.11.0", "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1",
#   "2.8.0", "2.9.1", "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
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
