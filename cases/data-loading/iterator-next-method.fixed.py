import torch
from torch.utils.data import DataLoader

batches = iter(DataLoader(torch.arange(4), batch_size=2))
first = next(batches)
assert first.tolist() == [0, 1], "the first batch is %s" % first.tolist()
