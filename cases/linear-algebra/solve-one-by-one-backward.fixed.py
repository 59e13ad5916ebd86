import torch

a = torch.full((3, 1, 1), 2.0, requires_grad=True)
b = torch.ones(3, 1)
x = torch.linalg.solve(a, b.unsqueeze(-1)).squeeze(-1)
x.sum().backward()
assert a.grad.flatten().tolist() == [-0.25] * 3, "the gradient is %s" % a.grad.tolist()
