# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "masked_select refuses a uint8 mask"
# kind = "breaking-change"
# sources = ["https://github.com/kevinkwl/AoAReader/issues/4", "https://github.com/zju3dv/clean-pvnet/issues/277"]
# cause = """Masks were uint8 until they became bool in 1.2. masked_select warns about a uint8 mask from then on, \
#   and refuses it from 2.1."""
# fix = "Convert the mask with mask != 0, or with .bool() from 1.2."
# devices = ["cpu", "cuda"]
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.1"
# status = "error"
# type = "RuntimeError"
# message = "masked_select: expected BoolTensor for mask"
# ///
import os

import torch

device = os.environ.get("TORCHMATRIX_DEVICE", "cpu")
scores = torch.ones(3, device=device, requires_grad=True)
mask = torch.tensor([1, 0, 1], dtype=torch.uint8, device=device)
scores.masked_select(mask).sum().backward()
assert scores.grad.tolist() == [1, 0, 1], f"the gradient is {scores.grad.tolist()}"
