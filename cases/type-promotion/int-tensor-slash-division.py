# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "/ on an integer tensor no longer gives integers"
# kind = "breaking-change"
# sources = ["https://github.com/HRNet/HigherHRNet-Human-Pose-Estimation/issues/69"]
# cause = """Up to 1.5, / on integer tensors truncated. 1.6 refuses it, and from 1.7 it is true division, so code \
#   that computes indices with it silently gets fractions."""
# fix = "Use // for indices, and convert to float for ratios."
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.6,<1.7"
# status = "error"
# type = "RuntimeError"
# message = "Integer division of tensors using div or / is no longer supported"
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.7"
# status = "wrong"
# message = "dividing integer positions gave"
# ///
import torch

flat_positions = torch.tensor([3, 9, 14])
rows = flat_positions / 4
assert rows.tolist() == [0, 2, 3], f"dividing integer positions gave {rows.tolist()}"
