# /// script
# dependencies = ["torch>=1.5"]
# ///
import torch

torch.backends.mkldnn.enabled = False
lstm = torch.nn.LSTM(3, 4)
x = torch.ones(2, 1, 3, requires_grad=True)
output, _ = lstm(x)
(gradient,) = torch.autograd.grad(output.sum(), x, create_graph=True)
gradient.pow(2).sum().backward()
assert lstm.weight_ih_l0.grad is not None, "the gradient penalty did not reach the weights"
