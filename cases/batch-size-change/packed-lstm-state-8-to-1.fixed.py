import os

import torch
from torch.nn.utils.rnn import pack_padded_sequence

device = os.environ.get("TORCHMATRIX_DEVICE", "cpu")
rnn = torch.nn.LSTM(3, 5).to(device)
_, state = rnn(torch.ones(2, 8, 3, device=device))
batch = torch.ones(2, 1, 3, device=device)
if state[0].size(1) != batch.size(1):
    state = None
rnn(pack_padded_sequence(batch, [2]), state)
