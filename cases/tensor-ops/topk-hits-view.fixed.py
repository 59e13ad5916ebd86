import torch

logits, truth = torch.arange(20.0).view(4, 5), torch.tensor([4, 3, 0, 1])
ranked = logits.topk(3, dim=1)[1].t()
hits = ranked == truth.unsqueeze(0).expand(3, 4)
in_top_two = hits[:2].reshape(-1).sum().item()
assert in_top_two == 2, f"{in_top_two} answers are in the top two"
