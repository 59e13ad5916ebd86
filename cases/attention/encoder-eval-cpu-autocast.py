# /// script
# dependencies = ["torch>=1.10"]
#
# [tool.torchmatrix]
# title = "TransformerEncoderLayer fails under CPU autocast, but only in evaluation"
# kind = "regression"
# sources = [
#   "https://github.com/pytorch/pytorch/issues/132613",
#   "https://github.com/Lightning-AI/pytorch-lightning/issues/19980",
# ]
# cause = """The fused inference path added in 1.12 mixes float32 and bfloat16 tensors under CPU autocast. It works \
#   from 2.6."""
# fix = "Leave gradients enabled for this call, which keeps the layer off the fused path, and detach the output."
# recorded = [
#   "1.10.2", "1.11.0", "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1",
#   "2.8.0", "2.9.1", "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.12,<2.2"
# status = "error"
# type = "RuntimeError"
# message = "expected scalar type BFloat16 but found Float"
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.2,<2.6"
# status = "error"
# type = "RuntimeError"
# message = "must have the same dtype, but got BFloat16 and Float"
# ///
import torch

layer = torch.nn.TransformerEncoderLayer(8, 2, 16, batch_first=True).eval()
with torch.no_grad(), torch.autocast("cpu", dtype=torch.bfloat16):
    output = layer(torch.ones(1, 3, 8))
assert output.shape == (1, 3, 8), f"the output has shape {output.shape}"
