import torch
from torch.export import export

x = torch.tensor([-1.0, 1.0])
result = export(torch.nn.ReLU(), (x,)).module()(x)
assert result.tolist() == [0, 1], f"the exported model gave {result}"
