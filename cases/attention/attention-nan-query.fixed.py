# /// script
# dependencies = ["torch>=2.3"]
# ///
import torch
import torch.nn.functional as F
from torch.nn.attention import SDPBackend, sdpa_kernel

memory = torch.ones(1, 1, 16, 8)
query = torch.full((1, 1, 16, 8), float("nan"))
with sdpa_kernel(SDPBackend.MATH):
    out = F.scaled_dot_product_attention(query, memory, memory)
assert out.isnan().all(), f"a NaN query gave {out[0, 0, 0, 0].item()}"
