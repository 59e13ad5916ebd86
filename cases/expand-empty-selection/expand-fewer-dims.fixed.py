import os

import torch

device = os.environ.get("TORCHMATRIX_DEVICE", "cpu")
grad = torch.ones(1, device=device)
scalar = grad.squeeze(0).expand(torch.Size([]))
assert scalar.dim() == 0, f"expand kept {scalar.dim()} dimensions"
