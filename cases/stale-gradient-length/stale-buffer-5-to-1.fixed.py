import os

import torch

device = os.environ.get("TORCHMATRIX_DEVICE", "cpu")
buffer = torch.zeros(5, 2, device=device)


class Step(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        return x.clone()

    @staticmethod
    def backward(ctx, grad):
        buffer[: len(grad)] = grad
        return buffer[: len(grad)].clone()


for length in (5, 1):
    x = torch.ones(length, 2, device=device, requires_grad=True)
    Step.apply(x).sum().backward()
    assert x.grad.max().item() == 1, f"stale rows made the gradient {x.grad.max().item():g}, not 1"
