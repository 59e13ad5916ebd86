# /// script
# dependencies = ["torch>=1.5"]
#
# [tool.torchmatrix]
# title = "GroupNorm refuses a channels-last gradient for 1 x 1 feature maps"
# kind = "regression"
# sources = ["https://github.com/pytorch/pytorch/issues/115940"]
# cause = """In 2.2 the CPU backward pass demands one memory format for input and gradient. The strides of a 1 x 1 \
#   map fit either format, and the two can be classed differently."""
# fix = "Flatten the spatial dimensions around the layer."
# recorded = [
#   "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0", "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2",
#   "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1", "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1",
#   "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.2,<2.3"
# status = "error"
# type = "RuntimeError"
# message = "Expected memory formats of X and dY are same"
# ///
import torch

norm = torch.nn.GroupNorm(3, 6)
x = torch.randn(1, 4, 6, 1, requires_grad=True).permute(1, 2, 0, 3)  # four samples of 6 x 1 x 1
y = norm(x)
y.backward(torch.randn(4, 6, 1, 1).to(memory_format=torch.channels_last))
