import torch

optimizer = torch.optim.SGD([torch.zeros(1, requires_grad=True)], lr=0.5)
plateau = torch.optim.lr_scheduler.ReduceLROnPlateau(optimizer, factor=0.5, patience=0)
for loss in (1.0, 1.0):
    plateau.step(loss)
    print("learning rate", optimizer.param_groups[0]["lr"])
rate = optimizer.param_groups[0]["lr"]
assert rate == 0.25, f"the rate is {rate}"
