# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "binary_cross_entropy refuses a target outside 0 to 1"
# kind = "misuse"
# sources = ["https://github.com/pytorch/pytorch/issues/123339"]
# cause = """The targets are probabilities. Up to 2.0 other values, such as a mask stored as 0 and 255, gave a \
#   meaningless loss; from 2.1 they are refused."""
# fix = "Scale the targets into the range 0 to 1."
# correct = "error"
#
# [[tool.torchmatrix.expect]]
# torch = "<2.1"
# status = "wrong"
# message = "a target above one gave the loss"
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.1"
# status = "error"
# type = "RuntimeError"
# message = "all elements of target should be between 0 and 1"
# ///
import torch
import torch.nn.functional as F

mask = torch.tensor([0.0, 255.0])
loss = F.binary_cross_entropy(torch.tensor([0.3, 0.6]), mask)
assert abs(loss.item() - 0.4338) < 1e-3, f"a target above one gave the loss {loss.item()}"
