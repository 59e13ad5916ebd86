# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "argmax picks the last of equal values on old releases and the first on new ones"
# kind = "breaking-change"
# sources = ["https://github.com/pytorch/pytorch/issues/41998", "https://github.com/pytorch/pytorch/issues/47296"]
# cause = """Up to 1.6 the choice among equal maxima was unspecified, and on the CPU it fell on the last. From 1.7 \
#   it is the first, as in NumPy."""
# fix = "Break the tie yourself: count the positions before the first maximum."
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = "<1.7"
# status = "wrong"
# message = "among equal values argmax chose index"
# ///
import torch

flags = torch.tensor([[0.0, 1.0, 1.0, 1.0, 0.0]])
first = flags.argmax(1).item()
assert first == 1, "among equal values argmax chose index %d" % first
