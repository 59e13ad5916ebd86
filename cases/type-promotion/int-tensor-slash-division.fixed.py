import torch

flat_positions = torch.tensor([3, 9, 14])
rows = flat_positions // 4
assert rows.tolist() == [0, 2, 3], f"dividing integer positions gave {rows.tolist()}"
