import torch

optimizer = torch.optim.SGD([{"params": [torch.zeros(1, requires_grad=True)]}, {"params": []}], lr=1.0)
optimizer.param_groups[:] = [group for group in optimizer.param_groups if group["params"]]
scheduler = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: 0.5)
optimizer.step()
scheduler.step()
rate = optimizer.param_groups[0]["lr"]
assert rate == 0.5, f"the learning rate is {rate}"
