import torch

indices = torch.ones(50, 1000, 1).max(2)[1]
assert indices.max().item() == 0, f"argmax over one element returned index {indices.max().item()}"
