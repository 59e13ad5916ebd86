# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "A DataLoader iterator has no next() method"
# kind = "breaking-change"
# sources = [
#   "https://github.com/cs231n/cs231n.github.io/issues/287",
#   "https://github.com/deepspeedai/DeepSpeedExamples/issues/222",
# ]
# cause = "1.13 removed next(), the Python 2 spelling of __next__()."
# fix = "Call next(iterator)."
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.13"
# status = "error"
# type = "AttributeError"
# message = "DataLoaderIter' object has no attribute 'next'"
# ///
import torch
from torch.utils.data import DataLoader

batches = iter(DataLoader(torch.arange(4), batch_size=2))
first = batches.next()
assert first.tolist() == [0, 1], "the first batch is %s" % first.tolist()
