# /// script
# dependencies = ["torch>=1.3"]
#
# [tool.torchmatrix]
# title = "Named tensors are gone: rename, refine_names, align_to and names"
# kind = "breaking-change"
# sources = ["https://github.com/Xilinx/brevitas/pull/1565", "https://github.com/helmholtz-analytics/heat/issues/2403"]
# cause = "2.13 removed named tensors, a prototype since 1.3, with all their methods."
# fix = "Refer to dimensions by position, and keep any names beside the tensor."
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.13"
# status = "error"
# type = "AttributeError"
# message = "'Tensor' object has no attribute 'rename'"
# ///
import torch

names = ("batch", "channel")
total = torch.ones(2, 3).rename(*names).sum("channel")
assert total.tolist() == [3, 3], f"the sum is {total}"
