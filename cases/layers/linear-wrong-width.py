# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "Linear refuses an input of another width than in_features"
# kind = "misuse"
# sources = ["https://github.com/pytorch/examples/issues/198", "https://github.com/pytorch/pytorch/issues/62537"]
# cause = """The input's last dimension must equal the layer's in_features. The message shows the input first, and \
#   then the weight as in_features by out_features."""
# fix = "Set in_features to the width of the input."
# correct = "error"
# symptoms = ["mat1 dim 1 must match mat2 dim 0"]
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = "<1.7"
# status = "error"
# type = "RuntimeError"
# message = "size mismatch, m1:"
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.7"
# status = "error"
# type = "RuntimeError"
# message = "mat1 and mat2 shapes cannot be multiplied"
# ///
import torch

features = torch.ones(3, 9)
head = torch.nn.Linear(6, 2)
head(features)
assert head.in_features == features.size(-1), "an input of the wrong width was accepted"
