# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "Stale rows of a reused gradient buffer are summed into a sequence of one step"
# kind = "misuse"
# sources = ["https://github.com/Element-Research/rnn/issues/418"]
# cause = """Backward returns a buffer that still has a longer sequence's rows. Autograd takes the extra rows for \
#   broadcasting over the one step, and sums them into its gradient."""
# fix = "Return only the rows that belong to the current sequence."
# devices = ["cpu", "cuda"]
#
# [[tool.torchmatrix.expect]]
# status = "wrong"
# message = "stale rows made the gradient"
# ///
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
        return buffer.clone()


for length in (5, 1):
    x = torch.ones(length, 2, device=device, requires_grad=True)
    Step.apply(x).sum().backward()
    assert x.grad.max().item() == 1, f"stale rows made the gradient {x.grad.max().item():g}, not 1"
