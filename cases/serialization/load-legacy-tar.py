# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "torch.load refuses early pretrained weights in the .tar format"
# kind = "breaking-change"
# sources = [
#   "https://github.com/openvinotoolkit/open_model_zoo/pull/3997",
#   "https://github.com/TMElyralab/MuseTalk/issues/341",
# ]
# cause = """From 2.6 torch.load defaults to weights_only=True, which cannot read the tar format of the first PyTorch \
#   releases. The original ResNet downloads are such files."""
# fix = """Pass weights_only=False, but only for a file that you trust, since it can run code. Save it again to get \
#   the current format."""
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.6,<2.16"
# status = "error"
# type = "RuntimeError"
# message = "with files saved in the legacy .tar format"
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.16"
# status = "error"
# type = "UnpicklingError"
# message = "with a checkpoint that is not in the zipfile format"
# ///
import io
import pickle
import tarfile
import tempfile

import torch

# The smallest file in the old format: no storages, no tensors and one dictionary.
members = {"storages": [0, []], "tensors": [0], "pickle": [{"epoch": 90}]}
with tempfile.NamedTemporaryFile() as file:
    with tarfile.open(file.name, "w") as archive:
        for name, values in members.items():
            data = b"".join(pickle.dumps(value, protocol=2) for value in values)
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    checkpoint = torch.load(file.name)
assert checkpoint == {"epoch": 90}, f"the checkpoint holds {checkpoint}"
