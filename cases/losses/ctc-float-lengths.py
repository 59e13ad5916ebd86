# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "ctc_loss refuses lengths of a floating type"
# kind = "breaking-change"
# sources = ["https://github.com/pytorch/pytorch/pull/16269", "https://github.com/pytorch/pytorch/issues/92606"]
# cause = "1.0 converted the length tensors to integers. From 1.1 they must be integers already."
# fix = "Convert the lengths with .long()."
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.1,<1.4"
# status = "error"
# type = "RuntimeError"
# message = "input_lenghts must be integral"
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.4"
# status = "error"
# type = "RuntimeError"
# message = "_lengths must be integral"
# ///
import torch
import torch.nn.functional as F

log_probs = torch.zeros(5, 1, 3).log_softmax(2)
frames, lengths = torch.tensor([5.0]), torch.tensor([2.0])
loss = F.ctc_loss(log_probs, torch.tensor([[1, 2]]), frames, lengths)
assert abs(loss.item() - 0.9689) < 1e-3, f"the loss is {loss.item()}"
