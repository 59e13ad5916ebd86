import os

import torch

device = os.environ.get("TORCHMATRIX_DEVICE", "cpu")
x = torch.ones(5, 2, device=device, requires_grad=True)
loss = (x * 2).sum()  # keeps the first graph alive
loss.backward()
shorter = torch.ones(3, 2, device=device)
x = shorter.requires_grad_()
(x * 2).sum().backward()
assert x.grad.shape == shorter.shape, f"the gradient has shape {list(x.grad.shape)}"
