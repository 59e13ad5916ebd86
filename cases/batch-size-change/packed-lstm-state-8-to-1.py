# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "LSTM silently accepts a state that is too large for a packed batch of one"
# kind = "regression"
# sources = ["https://github.com/Element-Research/rnn/issues/348"]
# cause = """The state comes from a larger batch than the packed input. LSTM stopped checking the state of a packed \
#   input in 2.1, and a batch of one broadcasts against it."""
# fix = "Start from a new state whenever the batch size changes."
# devices = ["cpu", "cuda"]
# correct = "error"
#
# [[tool.torchmatrix.expect]]
# torch = "<2.1"
# status = "error"
# type = "RuntimeError"
# message = "Expected hidden[0] size"
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.1"
# status = "wrong"
# message = "a state of the wrong batch size was accepted"
# ///
import os

import torch
from torch.nn.utils.rnn import pack_padded_sequence

device = os.environ.get("TORCHMATRIX_DEVICE", "cpu")
rnn = torch.nn.LSTM(3, 5).to(device)
_, state = rnn(torch.ones(2, 8, 3, device=device))
batch = torch.ones(2, 1, 3, device=device)
rnn(pack_padded_sequence(batch, [2]), state)
raise AssertionError("a state of the wrong batch size was accepted")
