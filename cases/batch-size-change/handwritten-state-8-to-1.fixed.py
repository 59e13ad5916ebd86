import os

import torch

device = os.environ.get("TORCHMATRIX_DEVICE", "cpu")
from_input, from_state = torch.nn.Linear(3, 5).to(device), torch.nn.Linear(5, 5).to(device)
state = None
for size in (8, 1):
    batch = torch.ones(size, 3, device=device)
    if state is None or len(state) != size:
        state = batch.new_zeros(size, 5)
    state = torch.tanh(from_input(batch) + from_state(state))
assert len(state) == 1, f"a batch of one became {len(state)}"
