# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "Adam takes larger early steps when gradients are small next to eps"
# kind = "breaking-change"
# sources = ["https://github.com/pytorch/pytorch/pull/22628", "https://github.com/pytorch/pytorch/issues/41477"]
# cause = """From 1.3 Adam adds eps after the bias correction of the second moment, not before it. With the default \
#   betas, eps weighs about 30 times less on the first step."""
# fix = "To repeat an old run, set eps to eps / sqrt(1 - beta2 ** step) before each step."
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.3"
# status = "wrong"
# message = "three Adam steps moved the weight to"
# ///
import torch

weight = torch.zeros(1, requires_grad=True)
optimizer = torch.optim.Adam([weight], lr=1.0, eps=1e-3)
for _ in range(3):
    weight.grad = torch.tensor([1e-3])
    optimizer.step()
assert abs(weight.item() + 0.1253) < 1e-3, "three Adam steps moved the weight to %s" % weight.item()
