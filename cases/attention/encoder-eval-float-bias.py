# /// script
# dependencies = ["torch>=1.9"]
#
# [tool.torchmatrix]
# title = "TransformerEncoderLayer turns an additive attention bias into NaN, but only in evaluation"
# kind = "regression"
# sources = ["https://github.com/pytorch/pytorch/issues/118628", "https://github.com/pytorch/pytorch/issues/107084"]
# cause = """From 2.0 the fused inference path reads a float mask as a boolean one, so every position with a nonzero \
#   bias is masked out. Training takes the ordinary path and is unaffected."""
# fix = """Leave gradients enabled for this call, which keeps the layer off the fused path. From 2.3, \
#   torch.backends.mha.set_fastpath_enabled(False) also does."""
# recorded = [
#   "1.9.1", "1.10.2", "1.11.0", "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0",
#   "2.7.1", "2.8.0", "2.9.1", "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.0"
# status = "wrong"
# message = "the attention bias gave NaN"
# ///
import torch

torch.manual_seed(0)
layer = torch.nn.TransformerEncoderLayer(8, 2, 16, batch_first=True).eval()
bias = torch.randn(3, 3)
with torch.no_grad():
    output = layer(torch.randn(1, 3, 8), src_mask=bias)
assert not output.isnan().any(), "the attention bias gave NaN"
