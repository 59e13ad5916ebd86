# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "cat with one of its inputs as out= corrupts memory or is refused"
# kind = "misuse"
# sources = ["https://github.com/pytorch/pytorch/issues/30562"]
# cause = """cat resizes out before it reads its inputs, so an input that is also out has grown by then. Up to 1.4 \
#   the copy overruns the buffer; from 1.5 the overlap is refused."""
# fix = "Assign the result instead of passing out=."
# correct = "error"
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = "<1.5"
# status = "crash"
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.5,<1.12"
# status = "error"
# type = "RuntimeError"
# message = "the input tensors cannot refer to any of the output memory locations"
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.12"
# status = "error"
# type = "RuntimeError"
# message = "the input tensor and the written-to tensor refer to a single memory location"
# ///
import torch

collected = torch.empty(0)
torch.cat([collected, torch.ones(500, 800)], out=collected)
assert collected.shape == (500, 800), f"cat into its own input gave shape {list(collected.shape)}"
