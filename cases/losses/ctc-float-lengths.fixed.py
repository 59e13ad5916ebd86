import torch
import torch.nn.functional as F

log_probs = torch.zeros(5, 1, 3).log_softmax(2)
frames, lengths = torch.tensor([5.0]), torch.tensor([2.0])
loss = F.ctc_loss(log_probs, torch.tensor([[1, 2]]), frames.long(), lengths.long())
assert abs(loss.item() - 0.9689) < 1e-3, f"the loss is {loss.item()}"
