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
# recorded = [
#   "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0", "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1",
#   "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1", "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1",
#   "2.15.0", "2.16.0",
# ]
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
