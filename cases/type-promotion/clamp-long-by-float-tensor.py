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
