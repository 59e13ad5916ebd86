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
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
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
