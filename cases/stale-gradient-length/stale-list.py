# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "Backward returns more gradients than forward had inputs"
# kind = "misuse"
# sources = ["https://github.com/Element-Research/rnn/issues/418"]
# cause = """A custom Function must return one gradient for each input. This one reuses its table of gradients, \
#   which still has the entries of a longer sequence."""
# fix = "Return exactly one gradient for each input: empty the table before each backward."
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
# message = "returned an incorrect number of gradients"
# ///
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
        grads.update(enumerate(incoming))
        return tuple(grads.values())


for length in (5, 3):
    steps = [torch.ones(2, device=device, requires_grad=True) for _ in range(length)]
    sum(Steps.apply(*steps)).sum().backward()
    assert len(grads) == length, "gradients for a longer sequence were accepted"
