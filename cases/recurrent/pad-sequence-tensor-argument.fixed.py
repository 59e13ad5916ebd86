import torch
from torch.nn.utils.rnn import pad_sequence

sequences = torch.ones(3, 4, 2)
padded = pad_sequence(list(sequences))
assert padded.shape == (4, 3, 2), f"pad_sequence gave shape {list(padded.shape)}"
