# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "A scheduler fails once the optimizer has lost a parameter group"
# kind = "breaking-change"
# sources = [
#   "https://github.com/OpenRLHF/OpenRLHF/issues/1225",
#   "https://github.com/huggingface/transformers/pull/43692",
# ]
# cause = """From 2.10 a scheduler insists on one learning rate for each group. DeepSpeed drops empty groups after the \
#   scheduler is made, and LoRA leaves the no-decay group empty."""
# fix = "Drop empty groups before making the scheduler."
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.10"
# status = "error"
# type = "ValueError"
# message = "zip() argument 2 is longer than argument 1"
# ///
import torch

optimizer = torch.optim.SGD([{"params": [torch.zeros(1, requires_grad=True)]}, {"params": []}], lr=1.0)
scheduler = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: 0.5)
optimizer.param_groups[:] = [group for group in optimizer.param_groups if group["params"]]
optimizer.step()
scheduler.step()
rate = optimizer.param_groups[0]["lr"]
assert rate == 0.5, f"the learning rate is {rate}"
