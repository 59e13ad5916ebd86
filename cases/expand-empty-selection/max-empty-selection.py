# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "max refuses an empty selection"
# kind = "misuse"
# sources = ["https://github.com/kevinkwl/AoAReader/issues/4"]
# cause = """When the mask selects nothing there is no largest value. The message from 1.9 asks for a dim, but the \
#   empty tensor is the cause."""
# fix = "Fill the unselected places with a floor value instead of dropping them, or test numel() first."
# devices = ["cpu", "cuda"]
# correct = "error"
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = "<1.2"
# status = "error"
# type = "RuntimeError"
# message = "tensor must have one dimension"
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.2,<1.9"
# status = "error"
# type = "RuntimeError"
# message = "operation does not have an identity"
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.9"
# status = "error"
# type = "RuntimeError"
# message = "Expected reduction dim to be specified for input.numel() == 0"
# ///
import os

import torch

device = os.environ.get("TORCHMATRIX_DEVICE", "cpu")
scores = torch.tensor([0.2, 0.3, 0.5], device=device, requires_grad=True)
is_answer = torch.tensor([4, 5, 6], device=device) == 9  # the answer is not in the document
best = scores.masked_select(is_answer).max()
best.backward()
assert best.item() == 0, f"the best of no scores is {best.item()}"
