# /// script
# dependencies = ["torch>=1.13"]
#
# [tool.torchmatrix]
# title = "With a tensor learning rate, SequentialLR never recovers from the warm-up factor"
# kind = "regression"
# sources = ["https://github.com/pytorch/pytorch/issues/162359"]
# cause = """SequentialLR makes lr and initial_lr one tensor. From 2.4 to 2.9 the warm-up writes to it in place, and \
#   so also scales the base rate of the later schedulers."""
# fix = "Give the optimizer a float learning rate."
# recorded = [
#   "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1", "2.10.0",
#   "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.4,<2.10"
# status = "wrong"
# message = "the learning rate after warm-up is"
# ///
import torch
from torch.optim.lr_scheduler import CosineAnnealingLR, LinearLR, SequentialLR

optimizer = torch.optim.SGD([torch.zeros(1, requires_grad=True)], lr=torch.tensor(1.0))
phases = [LinearLR(optimizer, start_factor=0.25, total_iters=2), CosineAnnealingLR(optimizer, T_max=10)]
scheduler = SequentialLR(optimizer, phases, milestones=[2])
for _ in range(2):
    optimizer.step()
    scheduler.step()
rate = float(optimizer.param_groups[0]["lr"])
assert abs(rate - 1) < 1e-6, f"the learning rate after warm-up is {rate}"
