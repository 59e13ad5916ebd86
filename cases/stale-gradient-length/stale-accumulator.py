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
