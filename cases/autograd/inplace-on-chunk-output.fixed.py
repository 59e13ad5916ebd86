import torch

x = torch.ones(4, requires_grad=True)
left, right = (x + 1).chunk(2)
left = left * 0.5
(left + right).sum().backward()
assert x.grad.tolist() == [0.5, 0.5, 1, 1], f"the gradient is {x.grad.tolist()}"
