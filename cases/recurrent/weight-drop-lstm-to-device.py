# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "An LSTM prepared for weight dropout cannot be moved to a device"
# kind = "regression"
# sources = ["https://github.com/pytorch/pytorch/issues/32346", "https://github.com/salesforce/awd-lstm-lm/issues/119"]
# cause = """In 1.4, moving a recurrent layer looks up each of its weights by name, including one that was removed \
#   to be set on every forward pass."""
# fix = "Move the layer first, and remove the weight afterwards."
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.4,<1.5"
# status = "error"
# type = "AttributeError"
# message = "object has no attribute 'weight_hh_l0'"
# ///
import torch

lstm = torch.nn.LSTM(3, 4)
lstm.raw_weight = lstm.weight_hh_l0
del lstm.weight_hh_l0
lstm.to("cpu")
lstm.weight_hh_l0 = torch.nn.functional.dropout(lstm.raw_weight, 0.5)
output, _ = lstm(torch.ones(2, 1, 3))
output.sum().backward()
assert lstm.raw_weight.grad is not None, "the raw weight got no gradient"
