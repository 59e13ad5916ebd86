import torch

norm = torch.nn.GroupNorm(3, 6)
x = torch.randn(1, 4, 6, 1, requires_grad=True).permute(1, 2, 0, 3)  # four samples of 6 x 1 x 1
y = norm(x.flatten(2)).view_as(x)
y.backward(torch.randn(4, 6, 1, 1).to(memory_format=torch.channels_last))
