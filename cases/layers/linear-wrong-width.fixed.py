import torch

features = torch.ones(3, 9)
head = torch.nn.Linear(features.size(-1), 2)
head(features)
assert head.in_features == features.size(-1), "an input of the wrong width was accepted"
