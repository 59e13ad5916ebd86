# /// script
# dependencies = ["torch>=1.10"]
#
# [tool.torchmatrix]
# title = "An LSTM under CPU autocast fails on a CPU without AVX-512"
# kind = "regression"
# sources = ["https://github.com/AOSSIE-Org/OpenVerifiableLLM/issues/100"]
# cause = """From 2.0 a float32 LSTM runs in oneDNN, and autocast then casts it to bfloat16, for which oneDNN has no \
#   kernel on a CPU limited to AVX2."""
# fix = "Turn off torch.backends.mkldnn, or run the LSTM outside autocast."
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.0,<2.1"
# status = "error"
# type = "RuntimeError"
# message = "could not create a primitive descriptor"
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.1"
# status = "error"
# type = "RuntimeError"
# message = "LSTM forward propagation primitive"
# ///
import torch

rnn = torch.nn.LSTM(4, 4)
with torch.autocast("cpu", dtype=torch.bfloat16):
    outputs, _ = rnn(torch.ones(3, 2, 4))
assert outputs.shape == (3, 2, 4), f"the outputs have shape {list(outputs.shape)}"
