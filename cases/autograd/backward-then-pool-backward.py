# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "backward fails in a forked worker once the parent has run backward"
# kind = "breaking-change"
# sources = ["https://github.com/pytorch/pytorch/issues/32835", "https://github.com/pytorch/pytorch/issues/69839"]
# cause = """Autograd's threads do not survive a fork, so 1.5 to 1.11 refuse backward in a child of a process that \
#   has already run it. From 1.12 this works again on the CPU."""
# fix = "Start the workers before the first backward, or use the spawn start method."
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.5,<1.12"
# status = "error"
# type = "RuntimeError"
# message = "Unable to handle autograd's threading in combination with fork"
# ///
import multiprocessing

import torch


def slope_at(point):
    x = torch.tensor(point, requires_grad=True)
    (x * x).backward()
    return x.grad.item()


first = slope_at(1.0)
with multiprocessing.get_context("fork").Pool(1) as workers:
    second = workers.apply(slope_at, [2.0])
assert (first, second) == (2, 4), f"the slopes are {first} and {second}"
