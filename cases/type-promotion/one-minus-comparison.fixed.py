import torch

tokens = torch.tensor([5, 8, 0, 0])
keep = ~(tokens == 0)
assert keep.tolist() == [1, 1, 0, 0], f"the mask is {keep.tolist()}"
