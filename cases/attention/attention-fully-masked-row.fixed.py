import torch
import torch.nn.functional as F

x = torch.ones(1, 1, 2, 2)
allowed = torch.tensor([[True, True], [False, False]])
empty = ~allowed.any(-1, keepdim=True)
out = F.scaled_dot_product_attention(x, x, x, attn_mask=allowed | empty).masked_fill(empty, 0)
assert out[0, 0].tolist() == [[1, 1], [0, 0]], f"a fully masked row gave {out[0, 0, 1].tolist()}"
