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
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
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
