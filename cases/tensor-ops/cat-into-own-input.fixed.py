import torch

collected = torch.empty(0)
collected = torch.cat([collected, torch.ones(500, 800)])
assert collected.shape == (500, 800), f"cat into its own input gave shape {list(collected.shape)}"
