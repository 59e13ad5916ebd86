import os

import torch
import torch.nn.functional as F

device = os.environ.get("TORCHMATRIX_DEVICE", "cpu")
torch.set_num_threads(1)  # with more, the wrong value depends on a race between the rows
log_probs = torch.zeros(4, 2, 3, device=device).log_softmax(2)
labels = torch.tensor([[1, 2], [1, 1]], device=device)
frames, lengths = torch.tensor([4, 0]), torch.tensor([2, 0])
rows = frames > 0
loss = log_probs.new_zeros(len(frames))
loss[rows] = F.ctc_loss(log_probs[:, rows], labels[rows], frames[rows], lengths[rows], reduction="none")
assert abs(loss[0].item() - 1.6864) < 1e-3, f"the loss of the full row is {loss[0].item()}"
assert loss[1].item() == 0, f"the loss of a row with no frames is {loss[1].item()}"
