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
