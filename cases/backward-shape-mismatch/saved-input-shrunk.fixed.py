import os

import torch

device = os.environ.get("TORCHMATRIX_DEVICE", "cpu")
torch.manual_seed(0)
norm = torch.nn.BatchNorm2d(4).to(device)
x, upstream = torch.randn(64, 4, 16, 16).to(device), torch.randn(64, 4, 16, 16).to(device)
(want,) = torch.autograd.grad(norm(x), norm.weight, upstream)
y = norm(x)
x = torch.randn(2, 4, 16, 16).to(device)
(got,) = torch.autograd.grad(y, norm.weight, upstream)
assert torch.allclose(got, want), f"replacing the input changed the weight gradient by {(got - want).abs().max():g}"
