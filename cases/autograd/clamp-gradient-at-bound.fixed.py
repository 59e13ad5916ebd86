import torch

x = torch.tensor([-1.0, 0.0, 1.0], requires_grad=True)
torch.where(x < 0, torch.zeros_like(x), x).sum().backward()
assert x.grad.tolist() == [0, 1, 1], f"the gradient at the bound is {x.grad[1].item()}"
