import torch

names = ("batch", "channel")
total = torch.ones(2, 3).sum(names.index("channel"))
assert total.tolist() == [3, 3], f"the sum is {total}"
