# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "MultiStepLR.step(epoch) decays the rate before any milestone"
# kind = "regression"
# sources = ["https://github.com/pytorch/pytorch/issues/33229", "https://github.com/pytorch/pytorch/issues/31828"]
# cause = """1.4 keeps the milestones in a Counter but searches it as if it were a sorted list, so milestones that \
#   lie ahead count as passed."""
# fix = "Call step() once per epoch, with no argument."
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.4,<1.5"
# status = "wrong"
# message = "the rate decayed before the first milestone"
# ///
import torch

optimizer = torch.optim.SGD([torch.zeros(1, requires_grad=True)], lr=1.0)
scheduler = torch.optim.lr_scheduler.MultiStepLR(optimizer, milestones=[10, 20], gamma=0.5)
optimizer.step()
scheduler.step(1)
rate = optimizer.param_groups[0]["lr"]
assert rate == 1.0, "the rate decayed before the first milestone, to %s" % rate
