# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "cat refuses a list of scalars"
# kind = "breaking-change"
# sources = ["https://github.com/wengong-jin/icml18-jtnn/issues/6"]
# cause = """In 2017 a full reduction of a Variable gave a vector of one element, so losses could be joined with \
#   cat. They now have no dimension to join along."""
# fix = "Use torch.stack."
#
# [[tool.torchmatrix.expect]]
# status = "error"
# type = "RuntimeError"
# message = "zero-dimensional tensor (at position"
# ///
import torch

losses = [torch.ones(2).sum(), torch.ones(3).sum()]
joined = torch.cat(losses)
assert joined.tolist() == [2, 3], f"the losses are {joined.tolist()}"
