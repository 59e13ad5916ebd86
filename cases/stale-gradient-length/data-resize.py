# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "Resizing a tensor through .data leaves it at its old length"
# kind = "breaking-change"
# sources = [
#   "https://github.com/Element-Research/rnn/issues/418",
#   "https://github.com/jwyang/faster-rcnn.pytorch/issues/543",
# ]
# cause = """From 1.1, .data is a second tensor that shares only the values. Resizing it is refused up to 1.12, and \
#   from 1.13 silently leaves the original as it was."""
# fix = "Resize the tensor itself, without .data."
# devices = ["cpu", "cuda"]
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.1,<1.13"
# status = "error"
# type = "RuntimeError"
# message = "set_sizes_contiguous is not allowed on"
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.13"
# status = "wrong"
# message = "the resized buffer still has"
# ///
import os

import torch

device = os.environ.get("TORCHMATRIX_DEVICE", "cpu")
steps = torch.ones(5, 2, device=device)
steps.data.resize_(3, 2)
assert len(steps) == 3, f"the resized buffer still has {len(steps)} steps"
