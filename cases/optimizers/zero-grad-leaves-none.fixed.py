# /// script
# dependencies = ["torch>=1.7"]
# ///
import torch

weight = torch.ones(3, requires_grad=True)
optimizer = torch.optim.SGD([weight], lr=0.5)
weight.sum().backward()
optimizer.zero_grad(set_to_none=False)
assert weight.grad is not None, "zero_grad left the gradient as None"
assert weight.grad.tolist() == [0, 0, 0], f"the gradient is {weight.grad.tolist()}"
