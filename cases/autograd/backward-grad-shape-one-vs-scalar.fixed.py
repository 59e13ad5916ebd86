import torch

x = torch.ones(4, requires_grad=True)
minus_one = torch.tensor(-1.0)
x.mean().backward(minus_one)
assert x.grad.tolist() == [-0.25] * 4, f"the gradient is {x.grad.tolist()}"
