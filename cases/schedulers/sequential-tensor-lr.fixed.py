import torch
from torch.optim.lr_scheduler import CosineAnnealingLR, LinearLR, SequentialLR

optimizer = torch.optim.SGD([torch.zeros(1, requires_grad=True)], lr=1.0)
phases = [LinearLR(optimizer, start_factor=0.25, total_iters=2), CosineAnnealingLR(optimizer, T_max=10)]
scheduler = SequentialLR(optimizer, phases, milestones=[2])
for _ in range(2):
    optimizer.step()
    scheduler.step()
rate = float(optimizer.param_groups[0]["lr"])
assert abs(rate - 1) < 1e-6, f"the learning rate after warm-up is {rate}"
