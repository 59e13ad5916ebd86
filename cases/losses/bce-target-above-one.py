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
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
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
