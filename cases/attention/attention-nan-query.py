# /// script
# dependencies = ["torch>=2.0"]
#
# [tool.torchmatrix]
# title = "scaled_dot_product_attention turns NaN queries into zeros"
# kind = "regression"
# sources = ["https://github.com/pytorch/pytorch/issues/141128"]
# cause = """In 2.5 the fused CPU kernel returns zeros for a query that holds NaN, which hides a diverged model. The \
#   releases before and after pass the NaN on."""
# fix = "Select the math backend with sdpa_kernel, or upgrade to 2.6."
# recorded = [
#   "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1", "2.10.0", "2.11.0",
#   "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.5,<2.6"
# status = "wrong"
# message = "a NaN query gave"
# ///
import torch
import torch.nn.functional as F

memory = torch.ones(1, 1, 16, 8)
query = torch.full((1, 1, 16, 8), float("nan"))
out = F.scaled_dot_product_attention(query, memory, memory)
assert out.isnan().all(), f"a NaN query gave {out[0, 0, 0, 0].item()}"
