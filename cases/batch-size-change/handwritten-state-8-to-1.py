# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "A hand-written recurrent cell broadcasts its old state over a batch of one"
# kind = "misuse"
# sources = ["https://github.com/Element-Research/rnn/issues/348"]
# cause = """Nothing checks the state of a hand-written cell, and a batch of one broadcasts against the old state, \
#   so the output has the old batch size."""
# fix = "Start from a new state whenever the batch size changes."
# devices = ["cpu", "cuda"]
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# status = "wrong"
# message = "a batch of one became"
# ///
import os

import torch

device = os.environ.get("TORCHMATRIX_DEVICE", "cpu")
from_input, from_state = torch.nn.Linear(3, 5).to(device), torch.nn.Linear(5, 5).to(device)
state = None
for size in (8, 1):
    batch = torch.ones(size, 3, device=device)
    if state is None:
        state = batch.new_zeros(size, 5)
    state = torch.tanh(from_input(batch) + from_state(state))
assert len(state) == 1, f"a batch of one became {len(state)}"
