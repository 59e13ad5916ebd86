import torch

x = torch.tensor([-1.0, 0.0, 1.0], requires_grad=True)
zero = torch.zeros(3)
torch.where(x > zero, x, zero).sum().backward()
assert x.grad.tolist() == [0.0, 0.0, 1.0], "at a tie max gave the gradient %s" % x.grad.tolist()
