# /// script
# dependencies = ["torch>=1.5"]
# ///
import torch

conv = torch.nn.Conv1d(1, 1, kernel_size=3, padding=1, padding_mode="circular")
length = conv(torch.ones(1, 1, 8)).size(2)
assert length == 8, "circular padding changed the length to %d" % length
