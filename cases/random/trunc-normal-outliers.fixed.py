import torch

torch.manual_seed(12)
weight = torch.empty(1000, 1000)
weight.copy_(torch.nn.init.trunc_normal_(weight.double(), std=0.02))
largest = weight.abs().max().item()
assert largest < 0.2, f"trunc_normal_ drew an outlier of size {largest}"
