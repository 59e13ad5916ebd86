# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "torch.qr is gone"
# kind = "breaking-change"
# sources = ["https://github.com/pytorch/pytorch/pull/186815", "https://github.com/lezcano/geotorch/issues/19"]
# cause = "torch.qr, deprecated since 1.9, was removed in 2.14, as was torch.cholesky."
# fix = "Use torch.linalg.qr, with mode=\"complete\" in place of some=False."
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.14"
# status = "error"
# type = "RuntimeError"
# message = "`torch.qr` is deprecated in favor of"
# ///
import torch

matrix = torch.tensor([[2.0, 1.0], [1.0, 3.0]])
q, r = torch.qr(matrix)
assert torch.allclose(q @ r, matrix), f"the factors multiply to {q @ r}"
