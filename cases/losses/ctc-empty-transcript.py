# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "Mean CTC loss is infinite when one transcript is empty"
# kind = "bug"
# sources = ["https://github.com/pytorch/pytorch/issues/18215"]
# cause = """Before 1.2 ctc_loss gets the loss of an empty transcript wrong, and the mean then divides it by that \
#   transcript's length of zero."""
# fix = "Score an empty transcript as a blank in every frame, and divide by lengths of at least one; or upgrade to 1.2."
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = "<1.2"
# status = "wrong"
# message = "the loss with an empty transcript is"
# ///
import torch
import torch.nn.functional as F

log_probs = torch.zeros(4, 2, 3).log_softmax(2)
labels, frames, lengths = torch.tensor([[1, 2], [1, 1]]), torch.tensor([4, 4]), torch.tensor([2, 0])
loss = F.ctc_loss(log_probs, labels, frames, lengths)
assert abs(loss.item() - 2.6188) < 1e-3, f"the loss with an empty transcript is {loss.item()}"
