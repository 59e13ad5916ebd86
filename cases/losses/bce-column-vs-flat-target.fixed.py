import torch

probability = torch.tensor([[0.2], [0.7], [0.9]])
label = torch.tensor([0.0, 1.0, 1.0])
loss = torch.nn.BCELoss()(probability, label.view_as(probability))
assert abs(loss.item() - 0.2284) < 1e-3, f"the loss is {loss.item()}"
