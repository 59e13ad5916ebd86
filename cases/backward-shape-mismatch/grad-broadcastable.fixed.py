import os

import torch

device = os.environ.get("TORCHMATRIX_DEVICE", "cpu")
norm = torch.nn.BatchNorm2d(4).to(device)
y = norm(torch.arange(36.0, device=device).view(1, 4, 3, 3))
y.backward(torch.ones_like(y))
got = norm.bias.grad[0].item()
assert got == 9, f"a gradient of another shape was summed to {got:g}, not 9"
