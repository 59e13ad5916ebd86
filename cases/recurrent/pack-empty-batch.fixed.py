import torch
from torch.nn.utils.rnn import pack_padded_sequence

packed = []
for lengths in torch.tensor([[6, 2, 0], [0, 0, 0]]):
    batch, keep = torch.ones(3, 6, 2), lengths > 0
    if keep.any():
        packed.append(pack_padded_sequence(batch[keep], lengths[keep], batch_first=True))
assert len(packed) == 1, "a batch with no sequences was packed"
