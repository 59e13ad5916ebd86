import torch

optimizer = torch.optim.SGD([torch.zeros(1, requires_grad=True)], lr=1.0)
scheduler = torch.optim.lr_scheduler.MultiStepLR(optimizer, milestones=[10, 20], gamma=0.5)
optimizer.step()
scheduler.step()
rate = optimizer.param_groups[0]["lr"]
assert rate == 1.0, "the rate decayed before the first milestone, to %s" % rate
