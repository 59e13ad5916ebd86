# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "zero_grad leaves None instead of zeros"
# kind = "breaking-change"
# sources = ["https://github.com/pytorch/tutorials/issues/2219"]
# cause = """From 2.0 zero_grad defaults to set_to_none=True, so code that reads or adds to .grad before the next \
#   backward finds None."""
# fix = "Pass set_to_none=False."
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.0"
# status = "wrong"
# message = "zero_grad left the gradient as None"
# ///
import torch

weight = torch.ones(3, requires_grad=True)
optimizer = torch.optim.SGD([weight], lr=0.5)
weight.sum().backward()
optimizer.zero_grad()
assert weight.grad is not None, "zero_grad left the gradient as None"
assert weight.grad.tolist() == [0, 0, 0], f"the gradient is {weight.grad.tolist()}"
