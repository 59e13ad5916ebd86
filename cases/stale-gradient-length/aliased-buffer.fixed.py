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
        return buffer[: len(grad)].copy_(grad).clone()


first = torch.ones(5, 2, device=device, requires_grad=True)
second = torch.ones(3, 2, device=device, requires_grad=True)
Step.apply(first).sum().backward()
(7 * Step.apply(second)).sum().backward()
assert first.grad.max().item() == 1, f"the earlier gradient became {first.grad.max().item():g}"
