# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "torch.symeig was removed"
# kind = "breaking-change"
# sources = [
#   "https://github.com/f-dangel/vivit/pull/34",
#   "https://github.com/ikostrikov/pytorch-a2c-ppo-acktr-gail/issues/302",
# ]
# cause = "symeig warns from 1.9 and only raises an error from 2.0."
# fix = "Use torch.linalg.eigh with UPLO='U': symeig read the upper triangle, and eigh reads the lower one by default."
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.0,<2.1"
# status = "error"
# type = "RuntimeError"
# message = "is now removed. Please use the `torch.linalg.eigh` function"
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.1"
# status = "error"
# type = "RuntimeError"
# message = "The default behavior has changed from using the upper triangular portion"
# ///
import torch

matrix = torch.tensor([[2.0, 1.0], [1.0, 2.0]])
values, vectors = torch.symeig(matrix, eigenvectors=True)
assert torch.allclose(values, torch.tensor([1.0, 3.0])), "the eigenvalues are %s" % values.tolist()
