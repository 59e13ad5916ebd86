# /// script
# dependencies = ["torch>=2.1"]
#
# [tool.torchmatrix]
# title = "A compiled function refuses retain_graph=True after an ordinary backward pass"
# kind = "breaking-change"
# sources = ["https://github.com/locuslab/torchdeq/issues/11", "https://github.com/meta-pytorch/tritonbench/issues/40"]
# cause = """From 2.6 a compiled backward pass may overwrite the tensors saved for it. That is settled at the first \
#   backward call, so a later call cannot keep the graph."""
# fix = "Set torch._functorch.config.donated_buffer = False before compiling."
# recorded = [
#   "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1", "2.10.0", "2.11.0", "2.12.1",
#   "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.6"
# status = "error"
# type = "RuntimeError"
# message = "compiled with non-empty donated buffers"
# ///
import torch


@torch.compile(backend="aot_eager")
def loss(x):
    return (x @ x).tanh().sum()


x = torch.ones(2, 2, requires_grad=True)
loss(x).backward()
loss(x).backward(retain_graph=True)
