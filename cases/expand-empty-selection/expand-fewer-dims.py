# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "expand refuses a shape with fewer dimensions than the tensor has"
# kind = "misuse"
# sources = ["https://github.com/kevinkwl/AoAReader/issues/4"]
# cause = """expand can add dimensions but never remove them, even those of size one. In 0.2, backward through the \
#   sum of an empty selection made this call itself."""
# fix = "Remove the extra dimensions with squeeze or reshape first."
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
# message = "must be greater or equal to the number of dimensions in the tensor"
# ///
import os

import torch

device = os.environ.get("TORCHMATRIX_DEVICE", "cpu")
grad = torch.ones(1, device=device)
scalar = grad.expand(torch.Size([]))
assert scalar.dim() == 0, f"expand kept {scalar.dim()} dimensions"
