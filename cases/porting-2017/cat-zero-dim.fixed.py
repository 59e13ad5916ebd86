import torch

losses = [torch.ones(2).sum(), torch.ones(3).sum()]
joined = torch.stack(losses)
assert joined.tolist() == [2, 3], f"the losses are {joined.tolist()}"
