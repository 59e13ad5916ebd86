import os

import torch

device = os.environ.get("TORCHMATRIX_DEVICE", "cpu")
scores = torch.tensor([0.2, 0.3, 0.5], device=device, requires_grad=True)
is_answer = torch.tensor([4, 5, 6], device=device) == 9  # the answer is not in the document
best = scores.masked_fill(~is_answer, 0).max()
best.backward()
assert best.item() == 0, f"the best of no scores is {best.item()}"
