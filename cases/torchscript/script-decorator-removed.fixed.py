import torch


def swish(x):
    return x * torch.sigmoid(x)


result = swish(torch.zeros(2))
assert result.tolist() == [0, 0], f"swish gave {result}"
