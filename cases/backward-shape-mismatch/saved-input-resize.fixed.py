import os

import torch

device = os.environ.get("TORCHMATRIX_DEVICE", "cpu")
torch.manual_seed(0)
norm = torch.nn.BatchNorm2d(4).to(device)
x, upstream = torch.randn(6, 4, 3, 3).to(device), torch.randn(6, 4, 3, 3).to(device)
(want,) = torch.autograd.grad(norm(x), norm.weight, upstream)
y = norm(x.clone())
x.resize_(2, 4, 3, 3)
(got,) = torch.autograd.grad(y, norm.weight, upstream)
assert torch.allclose(got, want), f"resizing the input changed the weight gradient by {(got - want).abs().max():g}"
