# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "argmax over a dimension of size one returns indices out of range"
# kind = "regression"
# sources = ["https://github.com/pytorch/pytorch/issues/38922"]
# cause = """In 1.5, when a large tensor is split between threads, argmax adds a thread's offset to the indices \
#   along a dimension of size one."""
# fix = "Take the indices from max(dim), or upgrade to 1.6."
# threads = 2
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.5,<1.6"
# status = "wrong"
# message = "argmax over one element returned index"
# ///
import torch

indices = torch.ones(50, 1000, 1).argmax(2)
assert indices.max().item() == 0, f"argmax over one element returned index {indices.max().item()}"
