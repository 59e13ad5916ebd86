import os

import torch

device = os.environ.get("TORCHMATRIX_DEVICE", "cpu")
torch.manual_seed(0)
conv = torch.nn.Conv2d(3, 4, 3).to(device)
pairs, upstream = torch.randn(6, 2, 3, 5, 5).to(device), torch.randn(6, 4, 3, 3).to(device)
(want,) = torch.autograd.grad(conv(pairs[:, 0]), conv.weight, upstream)
got = torch.nn.grad.conv2d_weight(pairs[:, 0], conv.weight.shape, upstream)
assert torch.allclose(got, want, atol=0.05), "an input of another batch size was accepted"
