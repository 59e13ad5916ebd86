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
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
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
