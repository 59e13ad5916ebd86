# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "Backward fails on a buffer sized by the batch size saved at construction"
# kind = "misuse"
# sources = ["https://github.com/Element-Research/rnn/issues/348"]
# cause = """A layer saves its batch size when it is built and sizes a buffer with it that only backward uses. At \
#   another batch size forward passes, and backward adds tensors of different sizes."""
# fix = "Size the buffer from the incoming gradient, not from a saved batch size."
# devices = ["cpu", "cuda"]
# correct = "error"
#
# [[tool.torchmatrix.expect]]
# status = "error"
# type = "RuntimeError"
# message = "must match the size of tensor b"
# ///
import os

import torch

device = os.environ.get("TORCHMATRIX_DEVICE", "cpu")
BUILT_FOR_BATCH = 8


class Step(torch.autograd.Function):
    @staticmethod
    def forward(ctx, cell):
        return cell.clone()

    @staticmethod
    def backward(ctx, grad):
        from_next_step = grad.new_zeros(BUILT_FOR_BATCH, 5)
        return grad + from_next_step


cell = torch.zeros(4, 5, device=device, requires_grad=True)
Step.apply(cell).sum().backward()
assert cell.grad.max().item() == 1, f"the cell's gradient is {cell.grad.max().item():g}, not 1"
