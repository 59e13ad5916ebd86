import os

import torch

device = os.environ.get("TORCHMATRIX_DEVICE", "cpu")
scores = torch.tensor([0.2, 0.3, 0.5], device=device, requires_grad=True)
is_answer = torch.tensor([4, 5, 6], device=device) == 9  # the answer is not in the document
selected = scores.masked_select(is_answer)
mean = selected.sum() / max(selected.numel(), 1)
mean.backward()
assert torch.isfinite(mean).item(), f"the mean of an empty selection is {mean.item()}"
