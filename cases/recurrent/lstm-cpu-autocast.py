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
# recorded = [
#   "1.10.2", "1.11.0", "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1",
#   "2.8.0", "2.9.1", "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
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
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.5,<2.6"
# build = "cu126"
# status = "error"
# type = "RuntimeError"
# message = "LSTM forward propagation primitive"
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.5,<2.6"
# build = "cpu"
# status = "error"
# type = "RuntimeError"
# message = "LSTM forward propagation primitive"
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.6"
# status = "error"
# type = "RuntimeError"
# message = "LSTM forward propagation primitive"
# ///
import torch

rnn = torch.nn.LSTM(4, 4)
with torch.autocast("cpu", dtype=torch.bfloat16):
    outputs, _ = rnn(torch.ones(3, 2, 4))
assert outputs.shape == (3, 2, 4), f"the outputs have shape {list(outputs.shape)}"
