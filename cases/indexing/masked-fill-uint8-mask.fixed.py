import torch

hide = torch.tensor([0, 1, 0, 1], dtype=torch.uint8)
scores = torch.ones(4).masked_fill(hide != 0, -9.0)
assert scores.tolist() == [1, -9, 1, -9], f"masked_fill gave {scores.tolist()}"
