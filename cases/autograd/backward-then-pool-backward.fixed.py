import multiprocessing

import torch


def slope_at(point):
    x = torch.tensor(point, requires_grad=True)
    (x * x).backward()
    return x.grad.item()


with multiprocessing.get_context("fork").Pool(1) as workers:
    first = slope_at(1.0)
    second = workers.apply(slope_at, [2.0])
assert (first, second) == (2, 4), f"the slopes are {first} and {second}"
