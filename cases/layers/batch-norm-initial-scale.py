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
