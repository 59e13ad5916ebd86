import torch

gain = torch.ones((), requires_grad=True)
cells = [None, None]
for step in range(150000):
    cells[step % 2] = gain
table = torch.stack(cells)
assert table.requires_grad and table.tolist() == [1, 1], f"the table holds {table}"
