# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "Packing a batch with no sequences crashes or is refused"
# kind = "misuse"
# sources = ["https://github.com/pytorch/pytorch/issues/20529"]
# cause = """Dropping the sequences of length zero can leave none. Up to 1.1 pack_padded_sequence reads the last \
#   length anyway and crashes; from 1.2 it refuses."""
# fix = "Skip a batch that has no sequences left."
# correct = "error"
#
# [[tool.torchmatrix.expect]]
# torch = "<1.2"
# status = "crash"
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.2"
# status = "error"
# type = "RuntimeError"
# message = "Cannot pack empty tensors"
# ///
import torch
from torch.nn.utils.rnn import pack_padded_sequence

packed = []
for lengths in torch.tensor([[6, 2, 0], [0, 0, 0]]):
    batch, keep = torch.ones(3, 6, 2), lengths > 0
    packed.append(pack_padded_sequence(batch[keep], lengths[keep], batch_first=True))
assert len(packed) == 1, "a batch with no sequences was packed"
