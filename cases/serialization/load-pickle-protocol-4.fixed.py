import io

import torch

file = io.BytesIO()
torch.save({"weight": torch.ones(2)}, file)
file.seek(0)
checkpoint = torch.load(file)
assert checkpoint["weight"].tolist() == [1, 1], f"the checkpoint holds {checkpoint}"
