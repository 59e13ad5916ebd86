import torch
import torch.nn.functional as F

query = key = torch.zeros(1, 1, 3, 8)
value = torch.tensor([2.0, 4.0, 9.0]).view(1, 1, 3, 1).repeat(1, 1, 1, 8)
not_padding = torch.tensor([[True, True, False]])
causal = torch.ones(3, 3, dtype=torch.bool).tril()
output = F.scaled_dot_product_attention(query, key, value, attn_mask=not_padding & causal)
assert torch.allclose(output[0, 0, :, 0], torch.tensor([2.0, 3.0, 3.0])), f"attention gave {output}"
