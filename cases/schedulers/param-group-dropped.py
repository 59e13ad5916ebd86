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
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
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
