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
