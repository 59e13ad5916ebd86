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
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.5,<1.6"
# status = "wrong"
# message = "argmax over one element returned index"
# ///
import torch

indices = torch.ones(50, 1000, 1).argmax(2)
assert indices.max().item() == 0, f"argmax over one element returned index {indices.max().item()}"
