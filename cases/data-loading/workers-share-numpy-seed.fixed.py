import multiprocessing

import numpy as np
import torch.utils.data


def augment(batch):
    return np.random.rand()


def seed_numpy(worker):
    np.random.seed(torch.initial_seed() % 2**32)


multiprocessing.set_start_method("fork", force=True)  # the default on Linux before Python 3.14
np.random.seed(0)
loader = torch.utils.data.DataLoader(range(2), num_workers=2, collate_fn=augment, worker_init_fn=seed_numpy)
first, second = loader
assert first != second, "both workers drew the same NumPy number"
