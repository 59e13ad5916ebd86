import torch

torch.manual_seed(0)
norm = torch.nn.BatchNorm1d(1000)
torch.nn.init.uniform_(norm.weight)
mean = norm.weight.mean().item()
assert 0.4 < mean < 0.6, "the initial BatchNorm scales average %s" % mean
