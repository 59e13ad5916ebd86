import torch

torch.manual_seed(0)
mean, concentration = torch.zeros(1), torch.full((1,), 5e-5)
angle = torch.distributions.VonMises(mean.double(), concentration.double()).sample().float()
assert abs(angle.item()) < 3.1416, f"the angle is {angle.item()}"
