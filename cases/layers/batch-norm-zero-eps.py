# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "BatchNorm refuses eps=0 in evaluation"
# kind = "regression"
# sources = ["https://github.com/pytorch/pytorch/issues/173337", "https://github.com/chr5tphr/zennit/issues/234"]
# cause = """2.10 began to require a positive eps, which broke code that makes a folded BatchNorm the identity. 2.12 \
#   allows zero again in evaluation."""
# fix = "Use a positive eps, and take the same amount off running_var."
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.10,<2.12"
# status = "error"
# type = "ValueError"
# message = "batch_norm eps must be positive"
# ///
import torch

identity = torch.nn.BatchNorm1d(2, eps=0, affine=False).eval()
x = torch.tensor([[1.0, 2.0]])
assert torch.equal(identity(x), x), f"the layer gave {identity(x)}"
