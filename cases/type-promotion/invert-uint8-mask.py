# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "~ turns a uint8 mask into 254 and 255"
# kind = "breaking-change"
# sources = ["https://github.com/pytorch/pytorch/issues/24180", "https://github.com/pytorch/pytorch/pull/22326"]
# cause = """Up to 1.1, ~ on a uint8 tensor computed 1 - x. From 1.2 it flips every bit, so no element of an \
#   inverted mask is zero."""
# fix = "Invert the mask with mask == 0."
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.2"
# status = "wrong"
# message = "the inverted mask sums to"
# ///
import torch

padding = torch.tensor([0, 0, 1], dtype=torch.uint8)
tokens = (~padding).sum().item()
assert tokens == 2, "the inverted mask sums to %d" % tokens
