# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "BatchNorm's gradient is silently wrong after its input's .data is replaced"
# kind = "misuse"
# sources = ["https://github.com/AaltoVision/camera-relocalisation/issues/3"]
# cause = """Assigning to .data is hidden from autograd's checks. From 1.10 it also replaces the input that \
#   BatchNorm saved, so backward reads another batch than forward did."""
# fix = "Bind the name to the next batch instead of assigning to .data."
# devices = ["cpu", "cuda"]
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.10"
# status = "wrong"
# message = "replacing the input changed the weight gradient"
# ///
import os

import torch

device = os.environ.get("TORCHMATRIX_DEVICE", "cpu")
torch.manual_seed(0)
norm = torch.nn.BatchNorm2d(4).to(device)
x, upstream = torch.randn(64, 4, 16, 16).to(device), torch.randn(64, 4, 16, 16).to(device)
(want,) = torch.autograd.grad(norm(x), norm.weight, upstream)
y = norm(x)
x.data = torch.randn(2, 4, 16, 16).to(device)
(got,) = torch.autograd.grad(y, norm.weight, upstream)
assert torch.allclose(got, want), f"replacing the input changed the weight gradient by {(got - want).abs().max():g}"
