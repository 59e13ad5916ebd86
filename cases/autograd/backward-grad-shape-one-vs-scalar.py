# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "backward on a scalar loss refuses a gradient of shape [1]"
# kind = "breaking-change"
# sources = ["https://github.com/jalola/improved-wgan-pytorch/issues/11"]
# cause = """A loss has no dimensions, while older code, WGAN training above all, passes a one-element vector as its \
#   gradient. From 1.3 the two shapes must be equal."""
# fix = "Pass a gradient with no dimensions, such as torch.tensor(-1.0)."
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.3"
# status = "error"
# type = "RuntimeError"
# message = "has a shape of torch.Size([1]) and output[0] has a shape of torch.Size([])"
# ///
import torch

x = torch.ones(4, requires_grad=True)
minus_one = torch.tensor([-1.0])
x.mean().backward(minus_one)
assert x.grad.tolist() == [-0.25] * 4, f"the gradient is {x.grad.tolist()}"
