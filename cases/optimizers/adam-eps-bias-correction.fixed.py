# /// script
# dependencies = ["torch>=1.3"]
# ///
import torch

weight = torch.zeros(1, requires_grad=True)
optimizer = torch.optim.Adam([weight], lr=1.0, eps=1e-3)
for step in range(1, 4):
    optimizer.param_groups[0]["eps"] = 1e-3 / (1 - 0.999**step) ** 0.5
    weight.grad = torch.tensor([1e-3])
    optimizer.step()
assert abs(weight.item() + 0.1253) < 1e-3, "three Adam steps moved the weight to %s" % weight.item()
