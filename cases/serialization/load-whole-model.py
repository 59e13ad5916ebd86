# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "torch.load refuses a model that was saved whole"
# kind = "breaking-change"
# sources = ["https://github.com/jrzaurin/pytorch-widedeep/issues/240"]
# cause = """torch.save(model) pickles the model's classes. From 2.6 torch.load defaults to weights_only=True, which \
#   allows no module class, not even torch's own."""
# fix = """Save model.state_dict() and load it into a new model. Load an existing file with weights_only=False, but \
#   only if you trust it."""
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.6"
# status = "error"
# type = "UnpicklingError"
# message = "was not an allowed global by default"
# ///
import io

import torch

model = torch.nn.Linear(2, 2)
file = io.BytesIO()
torch.save(model, file)
file.seek(0)
loaded = torch.load(file)
assert torch.equal(loaded.weight, model.weight), "the loaded model has other weights"
