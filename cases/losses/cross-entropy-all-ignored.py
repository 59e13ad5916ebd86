# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "Mean cross entropy is NaN when every target is ignored"
# kind = "breaking-change"
# sources = ["https://github.com/pytorch/pytorch/issues/70348"]
# cause = """The mean divides by the number of targets that are not ignored. With none, the loss was zero up to \
#   1.10, and is NaN from 1.11."""
# fix = "Sum the loss, and divide by a count that is at least one."
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.11"
# status = "wrong"
# message = "the loss of a batch of padding is"
# ///
import torch
import torch.nn.functional as F

logits, target = torch.ones(2, 4), torch.tensor([0, 0])
loss = F.cross_entropy(logits, target, ignore_index=0)
assert loss.item() == 0, f"the loss of a batch of padding is {loss.item()}"
