# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "interpolate gives other values for a fractional scale_factor"
# kind = "breaking-change"
# sources = ["https://github.com/pytorch/pytorch/pull/28324", "https://github.com/TencentARC/GFPGAN/issues/329"]
# cause = """From 1.6 the sample positions come from scale_factor itself, not from the ratio of the rounded sizes. \
#   The shape is the same, and the warning is gone from 1.11."""
# fix = "Pass the output size instead of scale_factor."
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.6"
# status = "wrong"
# message = "interpolate sampled other positions"
# ///
import torch

x = torch.tensor([[[0.0, 1.0, 2.0, 3.0, 4.0]]])
y = torch.nn.functional.interpolate(x, scale_factor=0.5, mode="linear", align_corners=False)
assert y.tolist() == [[[0.75, 3.25]]], "interpolate sampled other positions: %s" % y.tolist()
