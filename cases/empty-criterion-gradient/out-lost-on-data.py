# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "A criterion's gradient stays empty when it is written with out=buffer.data"
# kind = "breaking-change"
# sources = ["https://github.com/bgshih/crnn/issues/82"]
# cause = """An operation resizes an empty out= tensor, and from 1.1 .data is a second tensor that shares only the \
#   values. That is refused up to 1.12; from 1.13 the result never reaches the buffer."""
# fix = "Pass the buffer itself as out, without .data."
# devices = ["cpu", "cuda"]
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.1,<1.13"
# status = "error"
# type = "RuntimeError"
# message = "set_sizes_contiguous is not allowed on"
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.13"
# status = "error"
# type = "RuntimeError"
# message = "got [0] but expected shape compatible with"
# ///
import os

import torch

device = os.environ.get("TORCHMATRIX_DEVICE", "cpu")


class Loss(torch.autograd.Function):
    @staticmethod
    def forward(ctx, y):
        ctx.grad = y.new_empty(0)
        torch.mul(y.detach(), 2, out=ctx.grad.data)
        return (y * y).sum()

    @staticmethod
    def backward(ctx, upstream):
        return ctx.grad * upstream


x = torch.ones(2, 6, device=device, requires_grad=True)
Loss.apply(x.view(2, 2, 3)).backward()
assert x.grad.sum().item() == 24, f"the gradient sums to {x.grad.sum().item():g}, not 24"
