from math import inf

import torch

largest = torch.tensor([2.0, -5.0]).norm(inf).item()
assert largest == 5, f"the norm is {largest}"
