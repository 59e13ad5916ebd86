import multiprocessing

import torch


def slope_at(point):
    x = torch.tensor(point, requires_grad=True)
    (x * x).backward()
    return x.grad.item()


first = slope_at(1.0)
with multiprocessing.get_context("fork").Pool(1) as workers:
    result = [first] + workers.map(slope_at, [2.0])
