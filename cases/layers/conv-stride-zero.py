# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "A convolution with a stride of zero kills the process or is refused"
# kind = "misuse"
# sources = ["https://github.com/pytorch/pytorch/issues/27598"]
# cause = """The output size is found by dividing by the stride. Up to 1.3 that integer division by zero kills the \
#   process; from 1.4 the stride is checked."""
# fix = "Use a stride of at least one: one moves the kernel to every position."
# correct = "error"
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = "<1.4"
# status = "crash"
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.4"
# status = "error"
# type = "RuntimeError"
# message = "non-positive stride is not supported"
# ///
import torch

conv = torch.nn.Conv2d(2, 2, kernel_size=3, stride=0)
out = conv(torch.ones(1, 2, 8, 8))
assert out.shape == (1, 2, 6, 6), f"the convolution gave shape {list(out.shape)}"
