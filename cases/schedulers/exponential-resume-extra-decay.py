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
