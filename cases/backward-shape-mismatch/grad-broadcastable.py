# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "backward is given a gradient for a larger batch than the output's"
# kind = "misuse"
# sources = ["https://github.com/AaltoVision/camera-relocalisation/issues/3"]
# cause = """The gradient passed to backward must have the output's shape. Up to 1.2 one that the output broadcasts \
#   to is silently summed; from 1.3 it is refused."""
# fix = "Give the gradient the shape of the output."
# devices = ["cpu", "cuda"]
# correct = "error"
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = "<1.3"
# status = "wrong"
# message = "a gradient of another shape was summed"
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.3"
# status = "error"
# type = "RuntimeError"
# message = "Mismatch in shape: grad_output[0] has a shape of"
# ///
import os

import torch

device = os.environ.get("TORCHMATRIX_DEVICE", "cpu")
norm = torch.nn.BatchNorm2d(4).to(device)
y = norm(torch.arange(36.0, device=device).view(1, 4, 3, 3))
y.backward(torch.ones(6, 4, 3, 3, device=device))
got = norm.bias.grad[0].item()
assert got == 9, f"a gradient of another shape was summed to {got:g}, not 9"
