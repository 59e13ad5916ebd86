import torch

frozen = torch.ones(2)
trained = torch.ones(2, requires_grad=True)
groups = [{"params": [frozen]}, {"params": [trained]}]
groups = [group for group in groups if any(p.requires_grad for p in group["params"])]
optimizer = torch.optim.AdamW(groups, lr=0.1)
trained.sum().backward()
optimizer.step()
assert torch.allclose(trained, torch.full((2,), 0.899)), f"the step gave {trained.tolist()}"
