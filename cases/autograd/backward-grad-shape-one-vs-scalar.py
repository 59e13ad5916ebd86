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
