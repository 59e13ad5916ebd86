# /// script
# dependencies = ["torch==0.2.*"]
#
# [tool.torchmatrix]
# title = "Backward through the sum of an empty selection fails in expand"
# kind = "bug"
# sources = ["https://github.com/kevinkwl/AoAReader/issues/4"]
# cause = """When the mask selects nothing, masked_select returns a tensor of size (), and sum's backward expands \
#   the gradient to that size. By 1.0.1 the error is gone, and a log of the sum is silently infinite instead."""
# fix = "Multiply by the mask, and add an epsilon inside the log."
# recorded = ["0.2.0"]
#
# [[tool.torchmatrix.expect]]
# status = "error"
# type = "RuntimeError"
# message = "the number of sizes provided must be greater or equal to the number of dimensions"
# ///
# For PyTorch 0.2.0: the answer is not in the document.
import torch
from torch.autograd import Variable

scores = Variable(torch.Tensor([0.2, 0.3, 0.5]), requires_grad=True)
found = Variable(torch.LongTensor([4, 5, 6])) == 9
scores.masked_select(found).sum().backward()
