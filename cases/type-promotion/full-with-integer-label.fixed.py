import torch

real_label = 1
labels = torch.full((4,), real_label, dtype=torch.float)
torch.nn.BCELoss()(torch.full((4,), 0.5), labels)
