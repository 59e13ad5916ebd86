# /// script
# dependencies = ["torch>=2.5"]
# ///
import torch
import torch._functorch.config

torch._functorch.config.donated_buffer = False


@torch.compile(backend="aot_eager")
def loss(x):
    return (x @ x).tanh().sum()


x = torch.ones(2, 2, requires_grad=True)
loss(x).backward()
loss(x).backward(retain_graph=True)
