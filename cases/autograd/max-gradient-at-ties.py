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
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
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
