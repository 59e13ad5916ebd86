# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "Backward expects the old shape after .data is swapped for a shorter tensor"
# kind = "misuse"
# sources = ["https://github.com/Element-Research/rnn/issues/418"]
# cause = """While an earlier graph is alive, autograd remembers the shape that the leaf had in it, and holds the \
#   new gradient to that shape."""
# fix = "Make a new leaf for each sequence instead of assigning to .data."
# devices = ["cpu", "cuda"]
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# status = "error"
# type = "RuntimeError"
# message = "returned an invalid gradient at index"
# ///
import os

import torch

device = os.environ.get("TORCHMATRIX_DEVICE", "cpu")
x = torch.ones(5, 2, device=device, requires_grad=True)
loss = (x * 2).sum()  # keeps the first graph alive
loss.backward()
shorter = torch.ones(3, 2, device=device)
x.data, x.grad = shorter, None
(x * 2).sum().backward()
assert x.grad.shape == shorter.shape, f"the gradient has shape {list(x.grad.shape)}"
