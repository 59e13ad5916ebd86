# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "The element-wise max of two tensors splits the gradient where they are equal"
# kind = "breaking-change"
# sources = ["https://github.com/pytorch/pytorch/issues/56734", "https://github.com/microsoft/onnxruntime/pull/11275"]
# cause = """Up to 1.9 the whole gradient of a tie went to the second argument. From 1.10 each gets half, so max(x, \
#   0) has a slope of 0.5 at zero."""
# fix = "Choose the side yourself with torch.where."
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.10"
# status = "wrong"
# message = "at a tie max gave the gradient"
# ///
import torch

x = torch.tensor([-1.0, 0.0, 1.0], requires_grad=True)
zero = torch.zeros(3)
torch.max(x, zero).sum().backward()
assert x.grad.tolist() == [0.0, 0.0, 1.0], "at a tie max gave the gradient %s" % x.grad.tolist()
