import torch
import torch.nn.functional as F

logits, labels = torch.zeros(2, 4), torch.tensor([1, 255])
ignored = labels == 255
loss = F.cross_entropy(logits, labels.masked_fill(ignored, 0), reduction="none").masked_fill(ignored, 0)
assert torch.allclose(loss, torch.tensor([1.386294, 0.0])), f"the losses are {loss.tolist()}"
