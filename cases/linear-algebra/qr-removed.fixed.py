# /// script
# dependencies = ["torch>=1.8"]
# ///
import torch

matrix = torch.tensor([[2.0, 1.0], [1.0, 3.0]])
q, r = torch.linalg.qr(matrix)
assert torch.allclose(q @ r, matrix), f"the factors multiply to {q @ r}"
