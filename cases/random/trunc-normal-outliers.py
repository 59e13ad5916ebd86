# /// script
# dependencies = ["torch>=1.6"]
#
# [tool.torchmatrix]
# title = "trunc_normal_ leaves weights at the cut-off, a hundred standard deviations out"
# kind = "bug"
# sources = ["https://github.com/pytorch/pytorch/pull/174997", "https://github.com/huggingface/transformers/pull/38607"]
# cause = """Before 2.12 it applied erfinv to a uniform sample, and a sample of exactly -1 became the lower bound, -2 \
#   by default. That is rare in float32 and common in bfloat16. The repair also changed every seeded \
#   initialisation."""
# fix = "Draw in float64, then convert."
#
# [[tool.torchmatrix.expect]]
# torch = "<2.12"
# status = "wrong"
# message = "trunc_normal_ drew an outlier"
# ///
import torch

torch.manual_seed(12)
weight = torch.empty(1000, 1000)
torch.nn.init.trunc_normal_(weight, std=0.02)
largest = weight.abs().max().item()
assert largest < 0.2, f"trunc_normal_ drew an outlier of size {largest}"
