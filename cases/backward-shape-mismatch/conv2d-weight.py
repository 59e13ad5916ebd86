# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "conv2d_weight is given another input than forward had"
# kind = "misuse"
# sources = ["https://github.com/AaltoVision/camera-relocalisation/issues/3"]
# cause = """Forward takes one view of each pair, while the explicit backward indexes the packed tensor along its \
#   batch axis. The input's batch size then differs from the gradient's, which no release says plainly."""
# fix = "Give backward the input that forward had."
# devices = ["cpu", "cuda"]
# correct = "error"
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = "<1.13"
# status = "error"
# type = "RuntimeError"
# message = "is invalid for input of size"
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.13,<2.5"
# status = "error"
# type = "RuntimeError"
# message = "convolution forward propagation primitive"
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.5,<2.6"
# build = "cu126"
# status = "error"
# type = "RuntimeError"
# message = "convolution forward propagation primitive"
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.5,<2.6"
# build = "cu118"
# status = "wrong"
# message = "an input of another batch size was accepted"
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.5,<2.6"
# build = "cpu"
# status = "error"
# type = "RuntimeError"
# message = "convolution forward propagation primitive"
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.6"
# status = "error"
# type = "RuntimeError"
# message = "convolution forward propagation primitive"
# ///
import os

import torch

device = os.environ.get("TORCHMATRIX_DEVICE", "cpu")
torch.manual_seed(0)
conv = torch.nn.Conv2d(3, 4, 3).to(device)
pairs, upstream = torch.randn(6, 2, 3, 5, 5).to(device), torch.randn(6, 4, 3, 3).to(device)
(want,) = torch.autograd.grad(conv(pairs[:, 0]), conv.weight, upstream)
got = torch.nn.grad.conv2d_weight(pairs[0], conv.weight.shape, upstream)
assert torch.allclose(got, want, atol=0.05), "an input of another batch size was accepted"
