import torch

counts, bucket_sizes = torch.tensor([9, 4]), torch.tensor([2, 0])
left_over = torch.fmod(counts, bucket_sizes.masked_fill(bucket_sizes == 0, 1))
assert left_over.tolist() == [1, 0], f"fmod by zero gave {left_over.tolist()}"
