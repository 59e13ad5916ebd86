# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "multinomial draws other samples from the same seed"
# kind = "breaking-change"
# sources = [
#   "https://github.com/huggingface/transformers/issues/6856",
#   "https://github.com/pytorch/pytorch/issues/114945",
# ]
# cause = """1.6 changed how multinomial turns random numbers into samples. The seeded draws change again at 1.8 and \
#   2.0, and 2.7 returns to those of 1.8."""
# fix = """Draw one uniform number and find it among the cumulative weights. That gives the samples of 1.5 on every \
#   release."""
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.6"
# status = "wrong"
# message = "the seeded multinomial draws are"
# ///
import torch

torch.manual_seed(0)
weights = torch.ones(10)
draws = [torch.multinomial(weights, 1).item() for _ in range(5)]
assert draws == [9, 7, 4, 9, 6], "the seeded multinomial draws are %s" % draws
