# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "An autograd Function can no longer be called as an instance"
# kind = "breaking-change"
# sources = ["https://github.com/locuslab/mpc.pytorch/issues/33"]
# cause = "Functions with instance methods warn from 1.2 and are refused from 1.5, although the warning says 1.3."
# fix = "Make forward and backward static, keep their state on ctx, and call apply."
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
