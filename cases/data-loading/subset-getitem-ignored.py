# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "DataLoader skips the __getitem__ of a Subset subclass"
# kind = "regression"
# sources = ["https://github.com/pytorch/pytorch/issues/163184"]
# cause = """From 2.1 DataLoader fetches through Subset.__getitems__, which reads the underlying dataset directly, so \
#   a transform in __getitem__ is silently lost. From 2.11 such a subclass is refused."""
# fix = "Override __getitems__ too."
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.1,<2.11"
# status = "wrong"
# message = "the loader skipped the transform"
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.11"
# status = "error"
# type = "NotImplementedError"
# message = "overrides __getitem__ but not __getitems__"
# ///
from torch.utils.data import DataLoader, Subset


class Scaled(Subset):
    def __getitem__(self, index):
        return 10 * super().__getitem__(index)


(batch,) = DataLoader(Scaled([1, 2, 3], indices=[0, 2]), batch_size=2)
assert batch.tolist() == [10, 30], f"the loader skipped the transform and gave {batch.tolist()}"
