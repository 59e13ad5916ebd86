import torch

cell = torch.tensor([-2, 5, 30])
grid_size = torch.tensor([20.0, 20.0])
cell.clamp_(0, int(grid_size[0]) - 1)
assert cell.tolist() == [0, 5, 19], f"clamp_ gave {cell.tolist()}"
