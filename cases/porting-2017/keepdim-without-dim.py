# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "sum and mean refuse keepdim without dim"
# kind = "breaking-change"
# sources = ["https://github.com/pytorch/pytorch/issues/71209"]
# cause = """Code from 2017 passes keepdim=True to a reduction of a whole tensor. From 1.0 on, only the form of sum \
#   or mean that names a dim takes keepdim."""
# fix = "Name the dimensions to reduce."
#
# [[tool.torchmatrix.expect]]
# status = "error"
# type = "TypeError"
# message = "received an invalid combination of arguments - got (Tensor, keepdim=bool)"
# ///
import torch

scores = torch.ones(3)
total = torch.sum(scores, keepdim=True)
assert total.tolist() == [3], f"the sum is {total.tolist()}"
