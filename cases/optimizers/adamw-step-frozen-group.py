# /// script
# dependencies = ["torch>=1.2"]
#
# [tool.torchmatrix]
# title = "AdamW fails when its first parameter group has no gradients"
# kind = "regression"
# sources = ["https://github.com/pytorch/pytorch/issues/53354"]
# cause = """In 1.8 AdamW reads its betas inside the loop over the parameters that have gradients, so a first group \
#   without any leaves them unset."""
# fix = "Leave the parameters that get no gradient out of the optimizer, or upgrade to 1.9."
# recorded = [
#   "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0", "1.12.1", "1.13.1",
#   "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1", "2.10.0", "2.11.0",
#   "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.8,<1.9"
# status = "error"
# type = "UnboundLocalError"
# message = "local variable 'beta1' referenced before assignment"
# ///
import torch

frozen = torch.ones(2)
trained = torch.ones(2, requires_grad=True)
groups = [{"params": [frozen]}, {"params": [trained]}]
optimizer = torch.optim.AdamW(groups, lr=0.1)
trained.sum().backward()
optimizer.step()
assert torch.allclose(trained, torch.full((2,), 0.899)), f"the step gave {trained.tolist()}"
