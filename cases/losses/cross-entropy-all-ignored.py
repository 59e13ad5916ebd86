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
