import torch

history = torch.tensor([1.0, 2.0, 3.0, 4.0])
history[:-1] = history[1:].clone()
assert history.tolist() == [2.0, 3.0, 4.0, 4.0], "shifting left gave %s" % history.tolist()
