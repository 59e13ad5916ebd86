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
        return ctx.grad.mul_(upstream)


x = torch.ones(2, 6, device=device, requires_grad=True)
Loss.apply(x.view(2, 2, 3)).backward()
assert x.grad is not None, "no gradient reached the input"
assert x.grad.sum().item() == 12, f"the gradient sums to {x.grad.sum().item():g}, not 12"
