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
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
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
