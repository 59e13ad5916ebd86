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
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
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
