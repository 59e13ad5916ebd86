# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "Unreduced cross entropy refuses an ignore_index above the number of classes"
# kind = "bug"
# sources = ["https://github.com/pytorch/pytorch/issues/15508"]
# cause = """With reduction='none', 1.0 checks each target against the number of classes before it looks for \
#   ignore_index."""
# fix = "Replace the ignored targets with a valid class and set their losses to zero, or upgrade to 1.1."
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = "<1.1"
# status = "error"
# type = "RuntimeError"
# message = "Target 255 out of bounds"
# ///
import torch
import torch.nn.functional as F

logits, labels = torch.zeros(2, 4), torch.tensor([1, 255])
loss = F.cross_entropy(logits, labels, ignore_index=255, reduction="none")
assert torch.allclose(loss, torch.tensor([1.386294, 0.0])), f"the losses are {loss.tolist()}"
