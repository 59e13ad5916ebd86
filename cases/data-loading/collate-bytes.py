# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "A DataLoader turns byte strings into tensors of their byte values"
# kind = "regression"
# sources = ["https://github.com/pytorch/pytorch/issues/99227"]
# cause = """In 2.0 the default collation no longer counts bytes as a string, so it transposes byte strings like any \
#   other sequence of integers."""
# fix = "Pass a collate_fn that keeps the byte strings in a list."
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.0,<2.1"
# status = "wrong"
# message = "byte strings were collated into"
# ///
from torch.utils.data import DataLoader

loader = DataLoader([b"abc", b"xyz"], batch_size=2)
batch = next(iter(loader))
assert list(map(type, batch)) == [bytes, bytes], "byte strings were collated into %s" % batch
