# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "Dropout2d drops whole samples from a batch of sequences"
# kind = "regression"
# sources = ["https://github.com/pytorch/pytorch/issues/77081", "https://github.com/pytorch/pytorch/pull/79549"]
# cause = """1.11 reads a 3-D input as one image with no batch dimension, so it takes the samples for channels. 1.12 \
#   went back to the old reading, with a warning."""
# fix = "Add a last dimension of size one around the call."
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.11,<1.12"
# status = "wrong"
# message = "dropout2d zeroed whole samples instead of channels"
# ///
import torch

torch.manual_seed(0)
x = torch.ones(8, 64, 5)  # batch, channels, length
y = torch.nn.functional.dropout2d(x, p=0.5)
lost = sum(sample.sum().item() == 0 for sample in y)
assert lost == 0, "dropout2d zeroed whole samples instead of channels: %d" % lost
