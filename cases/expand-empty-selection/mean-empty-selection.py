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
