import torch

model = torch.nn.Linear(3, 2)
with torch.no_grad():
    output = model(torch.ones(4, 3))
assert not output.requires_grad, "a volatile input still recorded a graph"
