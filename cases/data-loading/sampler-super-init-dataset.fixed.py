from torch.utils.data import Sampler


class Backwards(Sampler):
    def __init__(self, dataset):
        self.count = len(dataset)

    def __iter__(self):
        return reversed(range(self.count))


order = list(iter(Backwards("abc")))
assert order == [2, 1, 0], f"the sampler gave {order}"
