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
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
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
