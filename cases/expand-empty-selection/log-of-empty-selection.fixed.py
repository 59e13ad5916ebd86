import os

import torch

device = os.environ.get("TORCHMATRIX_DEVICE", "cpu")
scores = torch.tensor([0.2, 0.3, 0.5], device=device, requires_grad=True)
is_answer = torch.tensor([4, 5, 6], device=device) == 9  # the answer is not in the document
loss = -((scores * is_answer.float()).sum() + 1e-12).log()
loss.backward()
assert torch.isfinite(loss).item(), f"the loss of an empty selection is {loss.item()}"
assert scores.grad.tolist() == [0, 0, 0], f"the gradient is {scores.grad.tolist()}"
