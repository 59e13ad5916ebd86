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
