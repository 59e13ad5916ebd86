import os

import torch

device = os.environ.get("TORCHMATRIX_DEVICE", "cpu")
scores = torch.ones(3, device=device, requires_grad=True)
mask = torch.tensor([1, 0, 1], dtype=torch.uint8, device=device)
scores.masked_select(mask != 0).sum().backward()
assert scores.grad.tolist() == [1, 0, 1], f"the gradient is {scores.grad.tolist()}"
