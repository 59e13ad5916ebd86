# /// script
# dependencies = ["torch>=1.6"]
#
# [tool.torchmatrix]
# title = "A bfloat16 LSTM fails on a CPU without AVX-512"
# kind = "regression"
# sources = ["https://github.com/pytorch/pytorch/issues/88136"]
# cause = "2.0 to 2.4 hand a bfloat16 LSTM to oneDNN even where it has no such kernel, as on a CPU limited to AVX2."
# fix = "Turn off torch.backends.mkldnn, or upgrade to 2.5."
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
