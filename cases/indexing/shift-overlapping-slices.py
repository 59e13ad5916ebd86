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
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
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
