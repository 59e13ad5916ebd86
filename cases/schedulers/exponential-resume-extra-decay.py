# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "Resuming ExponentialLR with last_epoch decays the learning rate once too often"
# kind = "regression"
# sources = ["https://github.com/pytorch/pytorch/issues/102261"]
# cause = """The constructor takes a step, which on 1.1 and from 1.4 to 2.7 multiplies the restored learning rate by \
#   gamma again. 1.2 and 1.3 decay it once too seldom instead."""
# fix = "Start the scheduler from initial_lr, and step it once for each finished epoch."
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.1,<2.8"
# status = "wrong"
# message = "the resumed learning rate is"
# ///
import torch

optimizer = torch.optim.SGD([torch.zeros(1, requires_grad=True)], lr=1.0)
group = optimizer.param_groups[0]
group.update(initial_lr=1.0, lr=0.25)  # As restored from a checkpoint made after epochs 0 and 1.
scheduler = torch.optim.lr_scheduler.ExponentialLR(optimizer, gamma=0.5, last_epoch=1)
assert group["lr"] == 0.25, f"the resumed learning rate is {group['lr']}"
