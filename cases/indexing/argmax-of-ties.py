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
