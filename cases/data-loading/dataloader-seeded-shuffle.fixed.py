# /// script
# dependencies = ["torch>=1.6"]
# ///
import torch
from torch.utils.data import DataLoader

torch.manual_seed(3)
torch.empty((), dtype=torch.int64).random_()  # the loader used to draw its workers' seed first
loader = DataLoader(list(range(8)), batch_size=8, sampler=torch.randperm(8).tolist())
order = next(iter(loader)).tolist()
assert order == [1, 5, 6, 3, 4, 7, 0, 2], f"the seeded shuffle gave {order}"
