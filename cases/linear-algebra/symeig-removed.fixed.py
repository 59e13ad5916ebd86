# /// script
# dependencies = ["torch>=1.8"]
# ///
import torch

matrix = torch.tensor([[2.0, 1.0], [1.0, 2.0]])
values, vectors = torch.linalg.eigh(matrix, UPLO="U")
assert torch.allclose(values, torch.tensor([1.0, 3.0])), "the eigenvalues are %s" % values.tolist()
