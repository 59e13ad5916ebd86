# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "torch.load refuses plain tensors saved with pickle protocol 4"
# kind = "breaking-change"
# sources = ["https://github.com/pytorch/pytorch/issues/118092"]
# cause = """From 2.6 torch.load defaults to weights_only=True, whose unpickler lacks the instructions of protocol 4. \
#   Operand 149 is the FRAME instruction that opens such a file."""
# fix = "Save with the default protocol. Load an existing file with weights_only=False, but only if you trust it."
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.6"
# status = "error"
# type = "UnpicklingError"
# message = "Unsupported operand 149"
# ///
import io

import torch

file = io.BytesIO()
torch.save({"weight": torch.ones(2)}, file, pickle_protocol=4)
file.seek(0)
checkpoint = torch.load(file)
assert checkpoint["weight"].tolist() == [1, 1], f"the checkpoint holds {checkpoint}"
