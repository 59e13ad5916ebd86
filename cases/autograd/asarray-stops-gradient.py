# /// script
# dependencies = ["torch>=1.11"]
#
# [tool.torchmatrix]
# title = "torch.asarray turns off its argument's requires_grad"
# kind = "bug"
# sources = ["https://github.com/pytorch/pytorch/issues/170819", "https://github.com/frazane/scoringrules/issues/36"]
# cause = """Before 2.12 requires_grad defaulted to False, and asarray set it on the very tensor that it was given, \
#   which froze a parameter without a word."""
# fix = "Use torch.as_tensor."
# recorded = [
#   "1.11.0", "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0",
#   "2.9.1", "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = "<2.12"
# status = "wrong"
# message = "asarray froze the parameter"
# ///
import torch

weight = torch.nn.Parameter(torch.ones(2))
torch.asarray(weight)
assert weight.requires_grad, "asarray froze the parameter"
