# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "BatchNorm scales start at one instead of at random"
# kind = "breaking-change"
# sources = [
#   "https://github.com/Laborieux-Axel/SynapticMetaplasticityBNN/pull/4",
#   "https://github.com/pytorch/pytorch/issues/12259",
# ]
# cause = """Up to 1.1 the weight of a BatchNorm layer was drawn uniformly from 0 to 1. From 1.2 it is all ones, so \
#   old code trains from another starting point."""
# fix = "To repeat an old run, initialise the weight with torch.nn.init.uniform_."
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.2"
# status = "wrong"
# message = "the initial BatchNorm scales average"
# ///
import torch

torch.manual_seed(0)
norm = torch.nn.BatchNorm1d(1000)
mean = norm.weight.mean().item()
assert 0.4 < mean < 0.6, "the initial BatchNorm scales average %s" % mean
