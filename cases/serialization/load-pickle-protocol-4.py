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
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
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
