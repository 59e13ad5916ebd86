# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "torch._six cannot be imported"
# kind = "breaking-change"
# sources = ["https://github.com/facebookresearch/esm/issues/621"]
# cause = "torch._six was a private module for Python 2 compatibility, and was removed in 2.0."
# fix = "Take its names from the standard library: inf from math, and str for string_classes."
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.0"
# status = "error"
# type = "ModuleNotFoundError"
# message = "No module named 'torch._six'"
# ///
import torch
from torch._six import inf

largest = torch.tensor([2.0, -5.0]).norm(inf).item()
assert largest == 5, f"the norm is {largest}"
