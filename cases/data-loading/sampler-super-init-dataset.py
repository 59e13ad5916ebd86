# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "Sampler's constructor refuses the dataset"
# kind = "breaking-change"
# sources = ["https://github.com/labomics/midas/issues/28"]
# cause = """Sampler never used its data_source argument. It warns from 2.1, and from 2.10 Sampler has no \
#   constructor, so the argument reaches object's."""
# fix = "Delete the call to super().__init__; it did nothing."
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.10"
# status = "error"
# type = "TypeError"
# message = "object.__init__() takes exactly one argument"
# ///
from torch.utils.data import Sampler


class Backwards(Sampler):
    def __init__(self, dataset):
        super().__init__(dataset)
        self.count = len(dataset)

    def __iter__(self):
        return reversed(range(self.count))


order = list(iter(Backwards("abc")))
assert order == [2, 1, 0], f"the sampler gave {order}"
