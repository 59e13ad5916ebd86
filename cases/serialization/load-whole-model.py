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
# symptoms = ["Weights only load failed"]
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
