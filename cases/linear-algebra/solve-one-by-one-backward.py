# /// script
# dependencies = ["torch>=1.8"]
#
# [tool.torchmatrix]
# title = "linalg.solve cannot backpropagate through a batch of 1 x 1 systems"
# kind = "regression"
# sources = ["https://github.com/pytorch/pytorch/issues/89761"]
# cause = "In 1.13 the gradient of a batch of 1 x 1 matrices loses a dimension when the right-hand sides are vectors."
# fix = "Pass the right-hand sides as one-column matrices."
# recorded = [
#   "1.8.0", "1.9.1", "1.10.2", "1.11.0", "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1",
#   "2.6.0", "2.7.1", "2.8.0", "2.9.1", "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.13,<2.0"
# status = "error"
# type = "RuntimeError"
# message = "LinalgSolveExBackward0 returned an invalid gradient"
# ///
import torch

a = torch.full((3, 1, 1), 2.0, requires_grad=True)
b = torch.ones(3, 1)
x = torch.linalg.solve(a, b)
x.sum().backward()
assert a.grad.flatten().tolist() == [-0.25] * 3, "the gradient is %s" % a.grad.tolist()
