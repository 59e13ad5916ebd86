import os

import torch

device = os.environ.get("TORCHMATRIX_DEVICE", "cpu")


class Loss(torch.autograd.Function):
    @staticmethod
    def forward(ctx, y):
        ctx.grad = y.new_empty(0)
        ctx.grad.resize_(y.shape).fill_(1)
        return y.sum()

    @staticmethod
    def backward(ctx, upstream):
        return ctx.grad * upstream


x = torch.ones(2, 6, device=device, requires_grad=True)
Loss.apply(x.view(2, 2, 3)).backward()
assert x.grad.sum().item() == 12, f"the gradient sums to {x.grad.sum().item():g}, not 12"
