# /// script
# dependencies = ["torch>=2.0"]
#
# [tool.torchmatrix]
# title = "scaled_dot_product_attention returns NaN for a query whose keys are all masked"
# kind = "bug"
# sources = ["https://github.com/pytorch/pytorch/issues/103963"]
# cause = """With every key masked, as for a padding token, the softmax divides zero by zero. Up to 2.4 the row is \
#   NaN; from 2.5 it is zeros."""
# fix = "Unmask such rows for the call, and set them to zero afterwards."
# recorded = [
#   "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1", "2.10.0", "2.11.0",
#   "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = "<2.5"
# status = "wrong"
# message = "a fully masked row gave"
# ///
import torch
import torch.nn.functional as F

x = torch.ones(1, 1, 2, 2)
allowed = torch.tensor([[True, True], [False, False]])
out = F.scaled_dot_product_attention(x, x, x, attn_mask=allowed)
assert out[0, 0].tolist() == [[1, 1], [0, 0]], f"a fully masked row gave {out[0, 0, 1].tolist()}"
