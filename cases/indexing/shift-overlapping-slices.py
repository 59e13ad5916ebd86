# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "Shifting a tensor by assigning one slice to an overlapping slice is refused"
# kind = "breaking-change"
# sources = ["https://github.com/microsoft/statopt/issues/1"]
# cause = """From 1.3 a copy checks whether its source and destination partly overlap, even in a direction that used \
#   to give the right result."""
# fix = "Clone the source slice."
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.3"
# status = "error"
# type = "RuntimeError"
# message = "some elements of the input tensor and the written-to tensor refer to a single memory location"
# ///
import torch

history = torch.tensor([1.0, 2.0, 3.0, 4.0])
history[:-1] = history[1:]
assert history.tolist() == [2.0, 3.0, 4.0, 4.0], "shifting left gave %s" % history.tolist()
