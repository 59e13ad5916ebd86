# /// script
# dependencies = ["torch", "numpy"]
#
# [tool.torchmatrix]
# title = "torch.load refuses a checkpoint that holds a NumPy scalar"
# kind = "breaking-change"
# sources = ["https://github.com/MIC-DKFZ/nnUNet/issues/2681"]
# cause = """From 2.6 torch.load defaults to weights_only=True, which allows only tensors and plain Python values. A \
#   NumPy number, such as a saved metric, is neither."""
# fix = """Pass weights_only=False, but only for a file that you trust, since it can run code. In new checkpoints \
#   save float(value)."""
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.6"
# status = "error"
# type = "UnpicklingError"
# message = "multiarray.scalar was not an allowed global by default"
# ///
import io

import numpy as np
import torch

file = io.BytesIO()
torch.save({"weight": torch.ones(2), "best_score": np.float64(0.75)}, file)
file.seek(0)
checkpoint = torch.load(file)
assert checkpoint["best_score"] == 0.75, f"the checkpoint holds {checkpoint}"
