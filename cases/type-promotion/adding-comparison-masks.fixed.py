import torch

predicted = torch.tensor([1, 1, 0, 0])
truth = torch.tensor([1, 0, 1, 0])
votes = (predicted == 1).long() + (truth == 1).long()
overlap = (votes == 2).sum().item()
assert overlap == 1, "adding two masks found an overlap of %d" % overlap
