import torch

weight = torch.ones(1, requires_grad=True)
optimizer = torch.optim.Adam([weight], lr=0.1, betas=(0.0, 0.99))
weight.sum().backward()
optimizer.step()
assert abs(weight.item() - 0.9) < 1e-6, f"the weight became {weight.item()}"
