import torch

optimizer = torch.optim.SGD([torch.zeros(1, requires_grad=True)], lr=1.0)
scheduler = torch.optim.lr_scheduler.MultiStepLR(optimizer, milestones=[2], gamma=0.5)
while scheduler.last_epoch < 2:
    optimizer.step()
    scheduler.step()
rate = optimizer.param_groups[0]["lr"]
assert rate == 0.5, "the rate reported at the milestone is %s" % rate
