# /// script
# dependencies = ["torch>=1.13", "numpy"]
# ///
import io

import numpy as np
import torch

file = io.BytesIO()
torch.save({"weight": torch.ones(2), "best_score": np.float64(0.75)}, file)
file.seek(0)
checkpoint = torch.load(file, weights_only=False)
assert checkpoint["best_score"] == 0.75, f"the checkpoint holds {checkpoint}"
