# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "torch._utils._accumulate is gone"
# kind = "breaking-change"
# sources = [
#   "https://github.com/JaidedAI/EasyOCR/issues/1243",
#   "https://github.com/clovaai/deep-text-recognition-benchmark/issues/416",
# ]
# cause = """torch dropped its private copy of itertools.accumulate in 2.3. Code that splits datasets, such as the \
#   EasyOCR trainer, imported it."""
# fix = "Use itertools.accumulate."
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.3"
# status = "error"
# type = "ImportError"
# message = "cannot import name '_accumulate' from 'torch._utils'"
# ///
from torch._utils import _accumulate

offsets = list(_accumulate([6, 2, 2]))
assert offsets == [6, 8, 10], f"the splits end at {offsets}"
