import os

import torch

device = os.environ.get("TORCHMATRIX_DEVICE", "cpu")
rnn = torch.nn.LSTM(3, 5).to(device)
_, state = rnn(torch.ones(2, 8, 3, device=device))
batch = torch.ones(2, 4, 3, device=device)
if state[0].size(1) != batch.size(1):
    state = None
rnn(batch, state)
