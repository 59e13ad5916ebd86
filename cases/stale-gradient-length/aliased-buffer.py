# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "A later backward overwrites an earlier gradient through a reused buffer"
# kind = "misuse"
# sources = ["https://github.com/Element-Research/rnn/issues/418"]
# cause = """Backward returns a view of a buffer that it reuses. Autograd keeps that view as .grad without copying \
#   it, so the next backward changes it."""
# fix = "Return a copy of the buffer."
# devices = ["cpu", "cuda"]
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# status = "wrong"
# message = "the earlier gradient became"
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
        return buffer[: len(grad)].copy_(grad)


first = torch.ones(5, 2, device=device, requires_grad=True)
second = torch.ones(3, 2, device=device, requires_grad=True)
Step.apply(first).sum().backward()
(7 * Step.apply(second)).sum().backward()
assert first.grad.max().item() == 1, f"the earlier gradient became {first.grad.max().item():g}"
