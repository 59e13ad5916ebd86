import torch

offsets = torch.tensor([-7, -1, 7])
halves = (offsets - offsets % 2) // 2
assert halves.tolist() == [-4, -1, 3], f"floor division gave {halves.tolist()}"
