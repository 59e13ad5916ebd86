import torch

padding = torch.tensor([0, 0, 1], dtype=torch.uint8)
tokens = (padding == 0).sum().item()
assert tokens == 2, "the inverted mask sums to %d" % tokens
