# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "loss.data[0] fails on a scalar"
# kind = "breaking-change"
# sources = ["https://github.com/Sundrops/video-caption.pytorch/issues/5"]
# cause = """In 2017 a loss was a vector of one element, read with .data[0]. It now has no dimensions, and cannot be \
#   indexed."""
# fix = "Use loss.item()."
#
# [[tool.torchmatrix.expect]]
# status = "error"
# type = "IndexError"
# message = "invalid index of a 0-dim tensor"
# ///
import torch

loss = torch.ones(3, requires_grad=True).sum()
value = loss.data[0]
assert value == 3, f"the loss is {value}"
