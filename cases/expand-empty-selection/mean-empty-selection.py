# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "The mean of an empty selection is NaN"
# kind = "misuse"
# sources = ["https://github.com/kevinkwl/AoAReader/issues/4"]
# cause = "When the mask selects nothing, mean divides zero by zero and raises nothing."
# fix = "Divide the sum by a count that is at least one."
# devices = ["cpu", "cuda"]
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# status = "wrong"
# message = "the mean of an empty selection is"
# ///
import os

import torch

device = os.environ.get("TORCHMATRIX_DEVICE", "cpu")
scores = torch.tensor([0.2, 0.3, 0.5], device=device, requires_grad=True)
is_answer = torch.tensor([4, 5, 6], device=device) == 9  # the answer is not in the document
selected = scores.masked_select(is_answer)
mean = selected.mean()
mean.backward()
assert torch.isfinite(mean).item(), f"the mean of an empty selection is {mean.item()}"
