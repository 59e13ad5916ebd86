# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "ReduceLROnPlateau refuses the verbose argument"
# kind = "breaking-change"
# sources = ["https://github.com/opengeos/geoai/issues/182"]
# cause = "The verbose argument warns from 2.2, and was removed in 2.7."
# fix = "Drop the argument, and print the rate yourself."
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.7"
# status = "error"
# type = "TypeError"
# message = "ReduceLROnPlateau.__init__() got an unexpected keyword argument 'verbose'"
# ///
import torch

optimizer = torch.optim.SGD([torch.zeros(1, requires_grad=True)], lr=0.5)
plateau = torch.optim.lr_scheduler.ReduceLROnPlateau(optimizer, factor=0.5, patience=0, verbose=True)
for loss in (1.0, 1.0):
    plateau.step(loss)
rate = optimizer.param_groups[0]["lr"]
assert rate == 0.25, f"the rate is {rate}"
