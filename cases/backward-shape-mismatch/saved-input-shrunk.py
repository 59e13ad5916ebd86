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
