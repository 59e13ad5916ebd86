# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "An output of chunk or split cannot be changed in place"
# kind = "breaking-change"
# sources = ["https://github.com/OpenNMT/OpenNMT-py/issues/2303"]
# cause = """The pieces are views that share one backward node, which cannot follow an in-place change to one of \
#   them. That fails on 1.7, only warns on 1.8, and is refused from 1.9."""
# fix = "Use the out-of-place operation."
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.7,<1.8"
# status = "error"
# type = "RuntimeError"
# message = "has been modified by an inplace operation"
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.9"
# status = "error"
# type = "RuntimeError"
# message = "output of a function that returns multiple views"
# ///
import torch

x = torch.ones(4, requires_grad=True)
left, right = (x + 1).chunk(2)
left *= 0.5
(left + right).sum().backward()
assert x.grad.tolist() == [0.5, 0.5, 1, 1], f"the gradient is {x.grad.tolist()}"
