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
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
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
