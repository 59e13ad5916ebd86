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
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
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
