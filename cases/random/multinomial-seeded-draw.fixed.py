import torch

torch.manual_seed(0)
weights = torch.ones(10)
bounds = weights.cumsum(0).double() / weights.sum().item()
draws = [(bounds < torch.rand(1, dtype=torch.double)).sum().item() for _ in range(5)]
assert draws == [9, 7, 4, 9, 6], "the seeded multinomial draws are %s" % draws
