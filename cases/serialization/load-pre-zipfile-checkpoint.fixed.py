# /// script
# dependencies = ["torch>=1.13"]
# ///
import io

import torch

file = io.BytesIO()
torch.save({"weight": torch.ones(2)}, file, _use_new_zipfile_serialization=False)
file.seek(0)
checkpoint = torch.load(file, weights_only=False)
assert checkpoint["weight"].tolist() == [1, 1], f"the checkpoint holds {checkpoint}"
