import torch

a = torch.zeros(1, 4, 2, 3)  # batch, channels, height, width
b = torch.ones(1, 4, 2, 3)
distance = (a - b + 1e-6).norm(dim=1)
assert distance.shape == (1, 2, 3), "pairwise_distance reduced another dimension: %s" % list(distance.shape)
assert (distance - 2).abs().max() < 1e-4, "the distances are %s" % distance.tolist()
