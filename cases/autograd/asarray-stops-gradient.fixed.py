import torch

weight = torch.nn.Parameter(torch.ones(2))
torch.as_tensor(weight)
assert weight.requires_grad, "asarray froze the parameter"
