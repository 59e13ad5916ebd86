# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "1 - mask fails on the result of a comparison"
# kind = "breaking-change"
# sources = ["https://github.com/nlpyang/BertSum/issues/73"]
# cause = """Comparisons return bool instead of uint8 from 1.2, and bool tensors cannot be subtracted. The error is \
#   a NotImplementedError from 2.14."""
# fix = "Invert the mask with ~."
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.2,<2.14"
# status = "error"
# type = "RuntimeError"
# message = "with a bool tensor is not supported. If you are trying to invert a mask"
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.14"
# status = "error"
# type = "NotImplementedError"
# message = "with a bool tensor is not supported. If you are trying to invert a mask"
# ///
import torch

tokens = torch.tensor([5, 8, 0, 0])
keep = 1 - (tokens == 0)
assert keep.tolist() == [1, 1, 0, 0], f"the mask is {keep.tolist()}"
