# /// script
# dependencies = ["torch", "numpy"]
#
# [tool.torchmatrix]
# title = "DataLoader workers all draw the same NumPy random numbers"
# kind = "bug"
# sources = ["https://github.com/pytorch/pytorch/issues/5059", "https://github.com/pytorch/pytorch/pull/56488"]
# cause = """Each forked worker inherits the state of NumPy's generator, so random augmentations repeat. From 1.9 \
#   the loader seeds NumPy in each worker."""
# fix = "Seed NumPy from torch.initial_seed() in a worker_init_fn."
#
# [[tool.torchmatrix.expect]]
# torch = "<1.9"
# status = "wrong"
# message = "both workers drew the same NumPy number"
# ///
import multiprocessing

import numpy as np
import torch.utils.data


def augment(batch):
    return np.random.rand()


multiprocessing.set_start_method("fork", force=True)  # the default on Linux before Python 3.14
np.random.seed(0)
loader = torch.utils.data.DataLoader(range(2), num_workers=2, collate_fn=augment)
first, second = loader
assert first != second, "both workers drew the same NumPy number"
