# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "A PackedSequence no longer unpacks into two values"
# kind = "breaking-change"
# sources = [
#   "https://github.com/sgrvinod/a-PyTorch-Tutorial-to-Image-Captioning/issues/75",
#   "https://github.com/pytorch/pytorch/pull/15225",
# ]
# cause = "In 1.1 PackedSequence grew from two fields to four, adding sorted_indices and unsorted_indices."
# fix = "Read the fields by name: .data and .batch_sizes."
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.1"
# status = "error"
# type = "ValueError"
# message = "too many values to unpack (expected 2"
# ///
import torch

padded = torch.tensor([[1.0, 2.0], [3.0, 0.0]])
scores, _ = torch.nn.utils.rnn.pack_padded_sequence(padded, [2, 1], batch_first=True)
assert scores.tolist() == [1.0, 3.0, 2.0], "packing gave %s" % scores.tolist()
