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
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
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
