# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "BatchNorm's input is resized between forward and backward"
# kind = "misuse"
# sources = ["https://github.com/AaltoVision/camera-relocalisation/issues/3"]
# cause = """BatchNorm saves its input for backward, and resize_ changes that same tensor. The gradient is still \
#   right on 1.2 to 1.9 and silently wrong on 1.10 to 2.0; from 2.1 the resize counts as an in-place change."""
# fix = "Give the layer its own copy of a buffer that will be resized before backward."
# devices = ["cpu", "cuda"]
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = "<1.2"
# status = "error"
# type = "RuntimeError"
# message = "inconsistent tensor size"
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.10,<2.1"
# status = "wrong"
# message = "resizing the input changed the weight gradient"
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.1"
# status = "error"
# type = "RuntimeError"
# message = "has been modified by an inplace operation"
# ///
import os

import torch

device = os.environ.get("TORCHMATRIX_DEVICE", "cpu")
torch.manual_seed(0)
norm = torch.nn.BatchNorm2d(4).to(device)
x, upstream = torch.randn(6, 4, 3, 3).to(device), torch.randn(6, 4, 3, 3).to(device)
(want,) = torch.autograd.grad(norm(x), norm.weight, upstream)
y = norm(x)
x.resize_(2, 4, 3, 3)
(got,) = torch.autograd.grad(y, norm.weight, upstream)
assert torch.allclose(got, want), f"resizing the input changed the weight gradient by {(got - want).abs().max():g}"
