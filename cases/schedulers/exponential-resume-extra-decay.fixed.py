# /// script
# dependencies = ["torch>=1.1"]
# ///
import torch

optimizer = torch.optim.SGD([torch.zeros(1, requires_grad=True)], lr=1.0)
group = optimizer.param_groups[0]
group.update(initial_lr=1.0, lr=0.25)  # As restored from a checkpoint made after epochs 0 and 1.
group["lr"] = group["initial_lr"]
scheduler = torch.optim.lr_scheduler.ExponentialLR(optimizer, gamma=0.5)
for _ in range(2):
    scheduler.step()
assert group["lr"] == 0.25, f"the resumed learning rate is {group['lr']}"
