# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "LSTM does not check a state that is too small for a packed batch"
# kind = "regression"
# sources = ["https://github.com/Element-Research/rnn/issues/348"]
# cause = """The state comes from a smaller batch than the packed input. LSTM stopped checking the state of a packed \
#   input in 2.1, so a clear error became an obscure one, and from 2.13 a crash."""
# fix = "Start from a new state whenever the batch size changes."
# devices = ["cpu", "cuda"]
# correct = "error"
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = "<2.1"
# status = "error"
# type = "RuntimeError"
# message = "Expected hidden[0] size"
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.1,<2.13"
# status = "error"
# type = "RuntimeError"
# message = "doesn't match the broadcast shape"
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.13"
# status = "crash"
# ///
import os

import torch
from torch.nn.utils.rnn import pack_padded_sequence

device = os.environ.get("TORCHMATRIX_DEVICE", "cpu")
rnn = torch.nn.LSTM(3, 5).to(device)
_, state = rnn(torch.ones(2, 1, 3, device=device))
batch = torch.ones(2, 4, 3, device=device)
rnn(pack_padded_sequence(batch, [2, 2, 2, 2]), state)
raise AssertionError("a state of the wrong batch size was accepted")
