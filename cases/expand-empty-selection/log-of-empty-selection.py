# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "The log of an empty selection's sum makes the loss infinite"
# kind = "misuse"
# sources = ["https://github.com/kevinkwl/AoAReader/issues/4"]
# cause = """When the mask selects nothing the sum is zero, and its log is infinite. 0.2 raised an error in \
#   backward; from 1.0 nothing is raised."""
# fix = "Multiply by the mask, and add an epsilon inside the log."
# devices = ["cpu", "cuda"]
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# status = "wrong"
# message = "the loss of an empty selection is"
# ///
import os

import torch

device = os.environ.get("TORCHMATRIX_DEVICE", "cpu")
scores = torch.tensor([0.2, 0.3, 0.5], device=device, requires_grad=True)
is_answer = torch.tensor([4, 5, 6], device=device) == 9  # the answer is not in the document
loss = -scores.masked_select(is_answer).sum().log()
loss.backward()
assert torch.isfinite(loss).item(), f"the loss of an empty selection is {loss.item()}"
assert scores.grad.tolist() == [0, 0, 0], f"the gradient is {scores.grad.tolist()}"
