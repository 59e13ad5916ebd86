# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "volatile=True no longer turns off autograd"
# kind = "breaking-change"
# sources = ["https://github.com/pytorch/pytorch/issues/4932"]
# cause = """In 2017 a volatile input kept a whole forward pass from recording a graph. The flag now only warns, so \
#   evaluation keeps its activations and can run out of memory."""
# fix = "Run the forward pass under torch.no_grad()."
#
# [[tool.torchmatrix.expect]]
# status = "wrong"
# message = "a volatile input still recorded a graph"
# ///
import torch
from torch.autograd import Variable

model = torch.nn.Linear(3, 2)
output = model(Variable(torch.ones(4, 3), volatile=True))
assert not output.requires_grad, "a volatile input still recorded a graph"
