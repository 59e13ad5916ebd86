# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "pad_sequence refuses a tensor in place of a list"
# kind = "regression"
# sources = ["https://github.com/pytorch/pytorch/issues/71365"]
# cause = "pad_sequence moved to C++ in 1.9, where it took only a list or a tuple. 1.11 accepts a tensor again."
# fix = "Pass list(tensor)."
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.9,<1.11"
# status = "error"
# type = "TypeError"
# message = "argument 'sequences' (position 1) must be tuple of Tensors, not Tensor"
# ///
import torch
from torch.nn.utils.rnn import pad_sequence

sequences = torch.ones(3, 4, 2)
padded = pad_sequence(sequences)
assert padded.shape == (4, 3, 2), f"pad_sequence gave shape {list(padded.shape)}"
