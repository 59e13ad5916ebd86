import torch
from torch.optim.lr_scheduler import SequentialLR, StepLR

optimizer = torch.optim.SGD([torch.zeros(1, requires_grad=True)], lr=1.0)
scheduler = SequentialLR(optimizer, [StepLR(optimizer, 1, 0.5), StepLR(optimizer, 1, 0.25)], milestones=[3])
optimizer.step()
scheduler.step()
rates = [group["lr"] for group in optimizer.param_groups]
assert rates == [0.5], f"the rates are {rates}"
