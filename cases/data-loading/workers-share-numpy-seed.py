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
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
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
