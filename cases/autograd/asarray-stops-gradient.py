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
