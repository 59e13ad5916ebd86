# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "torch.full with an integer makes labels that BCELoss refuses"
# kind = "breaking-change"
# sources = ["https://github.com/pytorch/pytorch/issues/45373", "https://github.com/Natsu6767/InfoGAN-PyTorch/pull/8"]
# cause = """Up to 1.5 torch.full made a float tensor from an integer fill value. 1.6 refuses one without a dtype, \
#   and from 1.7 it gives an integer tensor."""
# fix = "Pass dtype=torch.float to torch.full."
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.6,<1.7"
# status = "error"
# type = "RuntimeError"
# message = "Providing a bool or integral fill value without setting"
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.7"
# status = "error"
# type = "RuntimeError"
# message = "Found dtype Long but expected Float"
# ///
import torch

real_label = 1
labels = torch.full((4,), real_label)
torch.nn.BCELoss()(torch.full((4,), 0.5), labels)
