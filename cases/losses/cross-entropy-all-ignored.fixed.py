import torch
import torch.nn.functional as F

logits, target = torch.ones(2, 4), torch.tensor([0, 0])
loss = F.cross_entropy(logits, target, ignore_index=0, reduction="sum") / (target != 0).sum().clamp(min=1).float()
assert loss.item() == 0, f"the loss of a batch of padding is {loss.item()}"
