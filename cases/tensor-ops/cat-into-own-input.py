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
