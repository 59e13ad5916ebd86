import torch

fake = torch.ones(1, 1, requires_grad=True)
critic = torch.nn.Linear(1, 1)
torch.nn.init.constant_(critic.weight, 3)
optimizer = torch.optim.SGD(critic.parameters(), lr=1)
score = critic(fake).sum()
score.backward(retain_graph=True)
(grad,) = torch.autograd.grad(-score, fake)
optimizer.step()
assert grad.item() == -3, f"the second backward used the updated weight and gave {grad.item()}"
