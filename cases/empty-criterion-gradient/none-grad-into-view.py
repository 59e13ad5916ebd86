# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "A criterion that returns no gradient leaves .grad zero or None"
# kind = "misuse"
# sources = ["https://github.com/bgshih/crnn/issues/82"]
# cause = """A custom backward that forgets to return its gradient returns None, which is not an error. Behind a \
#   view the input's .grad is then zeros up to 1.6, and None from 1.7."""
# fix = "Return the gradient from backward."
# devices = ["cpu", "cuda"]
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = "<1.7"
# status = "wrong"
# message = "the gradient sums to"
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.7"
# status = "wrong"
# message = "no gradient reached the input"
# ///
import os

import torch

device = os.environ.get("TORCHMATRIX_DEVICE", "cpu")


class Loss(torch.autograd.Function):
    @staticmethod
    def forward(ctx, y):
        ctx.grad = torch.ones_like(y)
        return y.sum()

    @staticmethod
    def backward(ctx, upstream):
        ctx.grad.mul_(upstream)


x = torch.ones(2, 6, device=device, requires_grad=True)
Loss.apply(x.view(2, 2, 3)).backward()
assert x.grad is not None, "no gradient reached the input"
assert x.grad.sum().item() == 12, f"the gradient sums to {x.grad.sum().item():g}, not 12"
