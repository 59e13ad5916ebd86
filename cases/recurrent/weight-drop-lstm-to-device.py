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
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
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
