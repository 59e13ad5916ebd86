import torch
import torch.nn.functional as F

log_probs = torch.zeros(4, 2, 3).log_softmax(2)
labels, frames, lengths = torch.tensor([[1, 2], [1, 1]]), torch.tensor([4, 4]), torch.tensor([2, 0])
divisors = lengths.clamp(min=1)
losses = F.ctc_loss(log_probs, labels, frames, divisors, reduction="none")
all_blank = torch.stack([-log_probs[:count, row, 0].sum() for row, count in enumerate(frames.tolist())])
loss = (torch.where(lengths == 0, all_blank, losses) / divisors.float()).mean()
assert abs(loss.item() - 2.6188) < 1e-3, f"the loss with an empty transcript is {loss.item()}"
