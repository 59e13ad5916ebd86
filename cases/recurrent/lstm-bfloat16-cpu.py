# /// script
# dependencies = ["torch>=1.6"]
#
# [tool.torchmatrix]
# title = "A bfloat16 LSTM fails on a CPU without AVX-512"
# kind = "regression"
# sources = ["https://github.com/pytorch/pytorch/issues/88136"]
# cause = "2.0 to 2.4 hand a bfloat16 LSTM to oneDNN even where it has no such kernel, as on a CPU limited to AVX2."
# fix = "Turn off torch.backends.mkldnn, or upgrade to 2.5."
# recorded = [
#   "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0", "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1",
#   "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1", "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1",
#   "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.0,<2.1"
# status = "error"
# type = "RuntimeError"
# message = "could not create a primitive descriptor"
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.1,<2.5"
# status = "error"
# type = "RuntimeError"
# message = "LSTM forward propagation primitive"
# ///
import torch

rnn = torch.nn.LSTM(4, 4).to(torch.bfloat16)
outputs, _ = rnn(torch.ones(3, 2, 4, dtype=torch.bfloat16))
assert outputs.dtype == torch.bfloat16, f"the outputs are {outputs.dtype}"
