import os

import torch

device = os.environ.get("TORCHMATRIX_DEVICE", "cpu")


class Step(torch.autograd.Function):
    @staticmethod
    def forward(ctx, cell):
        return cell.clone()

    @staticmethod
    def backward(ctx, grad):
        from_next_step = grad.new_zeros(len(grad), 5)
        return grad + from_next_step


cell = torch.zeros(4, 5, device=device, requires_grad=True)
Step.apply(cell).sum().backward()
assert cell.grad.max().item() == 1, f"the cell's gradient is {cell.grad.max().item():g}, not 1"
