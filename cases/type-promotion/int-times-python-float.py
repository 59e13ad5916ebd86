# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "An integer tensor times a fraction is all zeros"
# kind = "bug"
# sources = ["https://github.com/pytorch/pytorch/issues/23369"]
# cause = """Before type promotion came in 1.3, a Python number was first converted to the tensor's type, so 0.5 \
#   became 0."""
# fix = "Convert the tensor to float first."
#
# [[tool.torchmatrix.expect]]
# torch = "<1.3"
# status = "wrong"
# message = "an integer tensor times 0.5 gave"
# ///
import torch

lengths = torch.tensor([10, 20, 30])
halves = lengths * 0.5
assert halves.tolist() == [5, 10, 15], f"an integer tensor times 0.5 gave {halves.tolist()}"
