import os

import torch

device = os.environ.get("TORCHMATRIX_DEVICE", "cpu")
steps = torch.ones(5, 2, device=device)
steps.resize_(3, 2)
assert len(steps) == 3, f"the resized buffer still has {len(steps)} steps"
