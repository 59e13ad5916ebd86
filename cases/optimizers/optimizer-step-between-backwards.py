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
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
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
