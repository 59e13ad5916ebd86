# /// script
# dependencies = ["torch>=1.1"]
# ///
import torch

optimizer = torch.optim.SGD([torch.zeros(1, requires_grad=True)], lr=1.0)
scheduler = torch.optim.lr_scheduler.StepLR(optimizer, step_size=2, gamma=0.5)
rates = []
for _ in range(4):
    rates.append(optimizer.param_groups[0]["lr"])
    optimizer.step()
    scheduler.step()
assert rates == [1.0, 1.0, 0.5, 0.5], "the schedule ran an epoch off: %s" % rates
