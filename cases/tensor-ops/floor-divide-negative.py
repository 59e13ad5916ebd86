# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "// on negative integers rounds towards zero instead of down"
# kind = "bug"
# sources = ["https://github.com/pytorch/pytorch/issues/43874"]
# cause = """Up to 1.12 // and floor_divide truncate, unlike Python and NumPy. From 1.13 they round down, so code \
#   that relied on either changes its result there."""
# fix = "Subtract the remainder before dividing, or from 1.8 call torch.div with an explicit rounding_mode."
#
# [[tool.torchmatrix.expect]]
# torch = "<1.13"
# status = "wrong"
# message = "floor division gave"
# ///
import torch

offsets = torch.tensor([-7, -1, 7])
halves = offsets // 2
assert halves.tolist() == [-4, -1, 3], f"floor division gave {halves.tolist()}"
