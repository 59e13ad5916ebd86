import torch

identity = torch.nn.BatchNorm1d(2, eps=0.5, affine=False).eval()
identity.running_var -= 0.5
x = torch.tensor([[1.0, 2.0]])
assert torch.equal(identity(x), x), f"the layer gave {identity(x)}"
