import torch

flags = torch.tensor([[0.0, 1.0, 1.0, 1.0, 0.0]])
first = ((flags == flags.max(1, keepdim=True)[0]).cumsum(1) == 0).sum(1).item()
assert first == 1, "among equal values argmax chose index %d" % first
