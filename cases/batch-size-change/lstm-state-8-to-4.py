# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "LSTM refuses a state kept from another batch size"
# kind = "misuse"
# sources = ["https://github.com/Element-Research/rnn/issues/348"]
# cause = """The state holds one row for each sequence of the batch that made it, so it does not fit a batch of \
#   another size, such as the last of an epoch."""
# fix = "Start from a new state whenever the batch size changes."
# devices = ["cpu", "cuda"]
# correct = "error"
#
# [[tool.torchmatrix.expect]]
# status = "error"
# type = "RuntimeError"
# message = "Expected hidden[0] size"
# ///
import os

import torch

device = os.environ.get("TORCHMATRIX_DEVICE", "cpu")
rnn = torch.nn.LSTM(3, 5).to(device)
_, state = rnn(torch.ones(2, 8, 3, device=device))
batch = torch.ones(2, 4, 3, device=device)
rnn(batch, state)
raise AssertionError("a state of the wrong batch size was accepted")
