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
