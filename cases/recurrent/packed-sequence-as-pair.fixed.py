import torch

padded = torch.tensor([[1.0, 2.0], [3.0, 0.0]])
scores = torch.nn.utils.rnn.pack_padded_sequence(padded, [2, 1], batch_first=True).data
assert scores.tolist() == [1.0, 3.0, 2.0], "packing gave %s" % scores.tolist()
