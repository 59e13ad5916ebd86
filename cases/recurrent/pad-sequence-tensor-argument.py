# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "pad_sequence refuses a tensor in place of a list"
# kind = "regression"
# sources = ["https://github.com/pytorch/pytorch/issues/71365"]
# cause = "pad_sequence moved to C++ in 1.9, where it took only a list or a tuple. 1.11 accepts a tensor again."
# fix = "Pass list(tensor)."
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
