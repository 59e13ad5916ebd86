import torch

x = torch.tensor([1.0, 1000.0])
small = x.to(torch.float8_e4m3fn)
overflow = x.abs() > 464
assert overflow.tolist() == [False, True], f"the overflow went unnoticed: the cast gave {small.float().tolist()}"
