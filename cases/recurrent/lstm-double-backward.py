# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "A gradient penalty through an LSTM fails on the CPU"
# kind = "regression"
# sources = ["https://github.com/pytorch/pytorch/pull/100627"]
# cause = "2.0 runs CPU LSTMs with oneDNN, whose backward pass had no derivative of its own until 2.1."
# fix = "Set torch.backends.mkldnn.enabled = False before the forward pass."
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.0,<2.1"
# status = "error"
# type = "RuntimeError"
# message = "mkldnn_rnn_layer_backward is not implemented"
# ///
import torch

lstm = torch.nn.LSTM(3, 4)
x = torch.ones(2, 1, 3, requires_grad=True)
output, _ = lstm(x)
(gradient,) = torch.autograd.grad(output.sum(), x, create_graph=True)
gradient.pow(2).sum().backward()
assert lstm.weight_ih_l0.grad is not None, "the gradient penalty did not reach the weights"
