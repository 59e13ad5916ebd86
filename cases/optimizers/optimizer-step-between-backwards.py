# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "An optimizer step between two backward passes over one graph is refused"
# kind = "misuse"
# sources = ["https://github.com/pytorch/pytorch/issues/39141"]
# cause = """step() changes in place the weights that the graph saved, as in GAN code that reuses the critic's \
#   output. Up to 1.4 the second backward silently used the new weights; from 1.5 the change is detected."""
# fix = "Finish every backward pass before the step, or run forward again after it."
# correct = "error"
#
# [[tool.torchmatrix.expect]]
# torch = "<1.5"
# status = "wrong"
# message = "the second backward used the updated weight"
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.5"
# status = "error"
# type = "RuntimeError"
# message = "has been modified by an inplace operation"
# ///
import torch

fake = torch.ones(1, 1, requires_grad=True)
critic = torch.nn.Linear(1, 1)
torch.nn.init.constant_(critic.weight, 3)
optimizer = torch.optim.SGD(critic.parameters(), lr=1)
score = critic(fake).sum()
score.backward(retain_graph=True)
optimizer.step()
(grad,) = torch.autograd.grad(-score, fake)
assert grad.item() == -3, f"the second backward used the updated weight and gave {grad.item()}"
