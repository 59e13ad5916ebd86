# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "clamp passes no gradient to a value that lies exactly on a bound"
# kind = "breaking-change"
# sources = [
#   "https://github.com/pytorch/pytorch/issues/195931",
#   "https://github.com/NVIDIA/TransformerEngine/pull/3424",
# ]
# cause = """In 2.14 the gradient of clamp at a scalar bound changed from 1 to 0. A parameter that starts on the \
#   bound, or is clipped to it, stops learning."""
# fix = "Select with torch.where, so that the comparison says which side the bound belongs to."
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.14"
# status = "wrong"
# message = "the gradient at the bound is"
# ///
import torch

x = torch.tensor([-1.0, 0.0, 1.0], requires_grad=True)
x.clamp(min=0).sum().backward()
assert x.grad.tolist() == [0, 1, 1], f"the gradient at the bound is {x.grad[1].item()}"
