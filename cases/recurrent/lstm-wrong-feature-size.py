# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "LSTM does not check the width of its input"
# kind = "regression"
# sources = ["https://github.com/pytorch/pytorch/issues/114874"]
# cause = """The input's last dimension must equal input_size. 2.1 and 2.2 skip that check when no state is passed, \
#   and silently return an output."""
# fix = "Set input_size to the width of the input."
# correct = "error"
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = "<2.1"
# status = "error"
# type = "RuntimeError"
# message = "input.size(-1) must be equal to input_size"
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.1,<2.3"
# status = "wrong"
# message = "the LSTM accepted an input of the wrong width"
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.3"
# status = "error"
# type = "RuntimeError"
# message = "input.size(-1) must be equal to input_size"
# ///
import torch

steps = torch.ones(4, 2, 5)
rnn = torch.nn.LSTM(input_size=6, hidden_size=3)
rnn(steps)
assert rnn.input_size == steps.size(-1), "the LSTM accepted an input of the wrong width"
