# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "CTC loss is not zero for a row with no frames and no labels"
# kind = "bug"
# sources = ["https://github.com/bgshih/crnn/issues/82", "https://github.com/pytorch/pytorch/issues/81459"]
# cause = """No frames spell the empty transcript with certainty, so that row's loss is zero. Before 2.4 ctc_loss \
#   does not handle an input length of zero, and on the CPU silently returns a value from the row before."""
# fix = "Compute the loss only for the rows that have frames, and leave the others at zero."
# devices = ["cpu", "cuda"]
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = "<2.4"
# status = "wrong"
# message = "the loss of a row with no frames is"
# ///
import os

import torch
import torch.nn.functional as F

device = os.environ.get("TORCHMATRIX_DEVICE", "cpu")
torch.set_num_threads(1)  # with more, the wrong value depends on a race between the rows
log_probs = torch.zeros(4, 2, 3, device=device).log_softmax(2)
labels = torch.tensor([[1, 2], [1, 1]], device=device)
frames, lengths = torch.tensor([4, 0]), torch.tensor([2, 0])
loss = F.ctc_loss(log_probs, labels, frames, lengths, reduction="none")
assert abs(loss[0].item() - 1.6864) < 1e-3, f"the loss of the full row is {loss[0].item()}"
assert loss[1].item() == 0, f"the loss of a row with no frames is {loss[1].item()}"
