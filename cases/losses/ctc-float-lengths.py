# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "ctc_loss refuses lengths of a floating type"
# kind = "breaking-change"
# sources = ["https://github.com/pytorch/pytorch/pull/16269", "https://github.com/pytorch/pytorch/issues/92606"]
# cause = "1.0 converted the length tensors to integers. From 1.1 they must be integers already."
# fix = "Convert the lengths with .long()."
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
