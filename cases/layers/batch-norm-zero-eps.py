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
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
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
