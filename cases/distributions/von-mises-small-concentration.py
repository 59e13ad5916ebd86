# /// script
# dependencies = ["torch>=1.5"]
#
# [tool.torchmatrix]
# title = "Sampling VonMises with a tiny concentration never returns"
# kind = "bug"
# sources = ["https://github.com/pytorch/pytorch/issues/88443"]
# cause = """Before 2.2 the rejection sampler works in the parameters' type. In float32 its constants lose all \
#   precision at a tiny concentration, and it rejects every proposal."""
# fix = "Give the parameters as float64 and cast the sample back, or upgrade to 2.2."
# timeout = 2
# recorded = [
#   "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0", "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2",
#   "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1", "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1",
#   "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = "<2.2"
# status = "timeout"
# ///
import torch

torch.manual_seed(0)
mean, concentration = torch.zeros(1), torch.full((1,), 5e-5)
angle = torch.distributions.VonMises(mean, concentration).sample()
assert abs(angle.item()) < 3.1416, f"the angle is {angle.item()}"
