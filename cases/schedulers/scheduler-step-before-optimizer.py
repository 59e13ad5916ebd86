# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "Stepping the scheduler before the optimizer runs the schedule an epoch early"
# kind = "breaking-change"
# sources = [
#   "https://github.com/facebookresearch/maskrcnn-benchmark/pull/740",
#   "https://github.com/yueatsprograms/uda_release/issues/3",
# ]
# cause = """From 1.1 a new scheduler already stands at epoch 0, so a step() at the top of the loop skips the first \
#   rate. It warns from 1.2."""
# fix = "Call scheduler.step() at the end of the epoch, after optimizer.step()."
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.1"
# status = "wrong"
# message = "the schedule ran an epoch off"
# ///
import torch

optimizer = torch.optim.SGD([torch.zeros(1, requires_grad=True)], lr=1.0)
scheduler = torch.optim.lr_scheduler.StepLR(optimizer, step_size=2, gamma=0.5)
rates = []
for _ in range(4):
    scheduler.step()
    rates.append(optimizer.param_groups[0]["lr"])
    optimizer.step()
assert rates == [1.0, 1.0, 0.5, 0.5], "the schedule ran an epoch off: %s" % rates
