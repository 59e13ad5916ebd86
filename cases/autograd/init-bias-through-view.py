# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "Initialising a parameter in place through a view is refused"
# kind = "breaking-change"
# sources = ["https://github.com/ultralytics/yolov5/issues/2408", "https://github.com/neuralmagic/sparseml/pull/94"]
# cause = """From 1.8 autograd refuses to change a view of a parameter in place, as it already did for the parameter \
#   itself."""
# fix = "Detach the parameter before taking the view."
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.8"
# status = "error"
# type = "RuntimeError"
# message = "a view of a leaf Variable that requires grad is being used in an in-place operation"
# ///
import torch

head = torch.nn.Conv2d(1, 6, kernel_size=1)
bias = head.bias.view(2, 3)
bias[:, 0] += 10
head.bias = torch.nn.Parameter(bias.view(-1))
assert (head.bias > 5).tolist() == [1, 0, 0, 1, 0, 0], "the bias is %s" % head.bias.tolist()
