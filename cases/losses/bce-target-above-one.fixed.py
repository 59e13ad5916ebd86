import torch
import torch.nn.functional as F

mask = torch.tensor([0.0, 255.0])
loss = F.binary_cross_entropy(torch.tensor([0.3, 0.6]), mask / 255)
assert abs(loss.item() - 0.4338) < 1e-3, f"a target above one gave the loss {loss.item()}"
