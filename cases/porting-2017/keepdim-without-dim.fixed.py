import torch

scores = torch.ones(3)
total = torch.sum(scores, dim=0, keepdim=True)
assert total.tolist() == [3], f"the sum is {total.tolist()}"
