# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "An autograd Function can no longer be called as an instance"
# kind = "breaking-change"
# sources = ["https://github.com/locuslab/mpc.pytorch/issues/33"]
# cause = "Functions with instance methods warn from 1.2 and are refused from 1.5, although the warning says 1.3."
# fix = "Make forward and backward static, keep their state on ctx, and call apply."
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.5"
# status = "error"
# type = "RuntimeError"
# message = "Legacy autograd function with non-static forward method is deprecated"
# ///
import torch


class FlipGradient(torch.autograd.Function):
    def forward(self, value):
        return value.clone()

    def backward(self, upstream):
        return -upstream


x = torch.ones(2, requires_grad=True)
FlipGradient()(x).sum().backward()
assert x.grad.tolist() == [-1, -1], f"the gradient is {x.grad.tolist()}"
