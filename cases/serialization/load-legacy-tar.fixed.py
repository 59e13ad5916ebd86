# /// script
# dependencies = ["torch>=1.13"]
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
    checkpoint = torch.load(file.name, weights_only=False)
assert checkpoint == {"epoch": 90}, f"the checkpoint holds {checkpoint}"
