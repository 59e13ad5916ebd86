from torch.utils.data import DataLoader, Subset


class Scaled(Subset):
    def __getitem__(self, index):
        return 10 * super().__getitem__(index)

    def __getitems__(self, indices):
        return [self[index] for index in indices]


(batch,) = DataLoader(Scaled([1, 2, 3], indices=[0, 2]), batch_size=2)
assert batch.tolist() == [10, 30], f"the loader skipped the transform and gave {batch.tolist()}"
