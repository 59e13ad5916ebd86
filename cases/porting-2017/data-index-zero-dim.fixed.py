import torch

loss = torch.ones(3, requires_grad=True).sum()
value = loss.item()
assert value == 3, f"the loss is {value}"
