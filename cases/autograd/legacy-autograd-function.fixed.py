import torch


class FlipGradient(torch.autograd.Function):
    @staticmethod
    def forward(ctx, value):
        return value.clone()

    @staticmethod
    def backward(ctx, upstream):
        return -upstream


x = torch.ones(2, requires_grad=True)
FlipGradient.apply(x).sum().backward()
assert x.grad.tolist() == [-1, -1], f"the gradient is {x.grad.tolist()}"
