# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "clamp_ on an integer tensor refuses a float tensor as its bound"
# kind = "breaking-change"
# sources = ["https://github.com/ultralytics/yolov5/issues/8405"]
# cause = """From 1.12 a tensor bound takes part in type promotion, and the float result cannot be written back into \
#   an integer tensor."""
# fix = "Convert the bound to an integer."
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.12"
# status = "error"
# type = "RuntimeError"
# message = "result type Float can't be cast to the desired output type long"
# ///
import torch

cell = torch.tensor([-2, 5, 30])
grid_size = torch.tensor([20.0, 20.0])
cell.clamp_(0, grid_size[0] - 1)
assert cell.tolist() == [0, 5, 19], f"clamp_ gave {cell.tolist()}"
