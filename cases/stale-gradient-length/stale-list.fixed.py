import os

import torch

device = os.environ.get("TORCHMATRIX_DEVICE", "cpu")
grads = {}


class Steps(torch.autograd.Function):
    @staticmethod
    def forward(ctx, *steps):
        return tuple(step.clone() for step in steps)

    @staticmethod
    def backward(ctx, *incoming):
        grads.clear()
        grads.update(enumerate(incoming))
        return tuple(grads.values())


for length in (5, 3):
    steps = [torch.ones(2, device=device, requires_grad=True) for _ in range(length)]
    sum(Steps.apply(*steps)).sum().backward()
    assert len(grads) == length, "gradients for a longer sequence were accepted"
