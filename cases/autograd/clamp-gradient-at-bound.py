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
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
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
