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
