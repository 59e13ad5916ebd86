from torch.utils.data import DataLoader

loader = DataLoader([b"abc", b"xyz"], batch_size=2, collate_fn=list)
batch = next(iter(loader))
assert list(map(type, batch)) == [bytes, bytes], "byte strings were collated into %s" % batch
