# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "The torch.jit.script decorator is gone"
# kind = "breaking-change"
# sources = ["https://github.com/DsysDML/rbms/issues/45", "https://github.com/balbasty/cornucopia/pull/42"]
# cause = """TorchScript was deprecated, and 2.16 removed torch.jit.script. A library that uses it as a decorator \
#   fails as soon as it is imported."""
# fix = "Remove the decorator: the function runs as plain Python. Use torch.compile where the speed mattered."
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.16"
# status = "error"
# type = "AttributeError"
# message = "module 'torch.jit' has no attribute 'script'"
# ///
import torch


@torch.jit.script
def swish(x):
    return x * torch.sigmoid(x)


result = swish(torch.zeros(2))
assert result.tolist() == [0, 0], f"swish gave {result}"
