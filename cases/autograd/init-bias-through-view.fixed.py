import torch

head = torch.nn.Conv2d(1, 6, kernel_size=1)
bias = head.bias.detach().view(2, 3)
bias[:, 0] += 10
head.bias = torch.nn.Parameter(bias.view(-1))
assert (head.bias > 5).tolist() == [1, 0, 0, 1, 0, 0], "the bias is %s" % head.bias.tolist()
