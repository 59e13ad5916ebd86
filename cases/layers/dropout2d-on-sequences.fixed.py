import torch

torch.manual_seed(0)
x = torch.ones(8, 64, 5)  # batch, channels, length
y = torch.nn.functional.dropout2d(x.unsqueeze(3), p=0.5).squeeze(3)
lost = sum(sample.sum().item() == 0 for sample in y)
assert lost == 0, "dropout2d zeroed whole samples instead of channels: %d" % lost
