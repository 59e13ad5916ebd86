# /// script
# dependencies = ["torch>=2.0"]
#
# [tool.torchmatrix]
# title = "scaled_dot_product_attention refuses a mask together with is_causal=True"
# kind = "breaking-change"
# sources = [
#   "https://github.com/huggingface/nanoVLM/issues/80",
#   "https://github.com/pytorch/pytorch/issues/187801",
#   "https://github.com/jingyaogong/minimind/issues/382",
# ]
# cause = """The pair is documented as an error, but from 2.3 to 2.13 the fused CPU kernel accepted it and applied \
#   both masks."""
# fix = "Merge the causal mask into attn_mask, and leave is_causal off."
# recorded = [
#   "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1", "2.10.0", "2.11.0",
#   "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = "<2.3"
# status = "error"
# type = "RuntimeError"
# message = "Explicit attn_mask should not be set when is_causal=True"
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.14"
# status = "error"
# type = "RuntimeError"
# message = "Explicit attn_mask should not be set when is_causal=True"
# ///
import torch
import torch.nn.functional as F

query = key = torch.zeros(1, 1, 3, 8)
value = torch.tensor([2.0, 4.0, 9.0]).view(1, 1, 3, 1).repeat(1, 1, 1, 8)
not_padding = torch.tensor([[True, True, False]])
output = F.scaled_dot_product_attention(query, key, value, attn_mask=not_padding, is_causal=True)
assert torch.allclose(output[0, 0, :, 0], torch.tensor([2.0, 3.0, 3.0])), f"attention gave {output}"
