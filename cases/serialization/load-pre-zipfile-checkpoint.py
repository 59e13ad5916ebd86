# /// script
# dependencies = ["torch>=1.4"]
#
# [tool.torchmatrix]
# title = "torch.load refuses plain tensors in the format that was the default before 1.6"
# kind = "breaking-change"
# sources = ["https://github.com/pytorch/pytorch/pull/145020"]
# cause = """2.6 took care to keep this format readable under its new default, weights_only=True. From 2.16 that \
#   default reads only zip files, whatever the checkpoint holds."""
# fix = """Pass weights_only=False, but only for a file that you trust, since it can run code. Save it again to get a \
#   zip file."""
# recorded = [
#   "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0", "1.12.1", "1.13.1", "2.0.0", "2.1.2",
#   "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1", "2.10.0", "2.11.0", "2.12.1", "2.13.0",
#   "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.16"
# status = "error"
# type = "UnpicklingError"
# message = "with a checkpoint that is not in the zipfile format"
# ///
import io

import torch

file = io.BytesIO()
torch.save({"weight": torch.ones(2)}, file, _use_new_zipfile_serialization=False)
file.seek(0)
checkpoint = torch.load(file)
assert checkpoint["weight"].tolist() == [1, 1], f"the checkpoint holds {checkpoint}"
