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
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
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
