# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "Adam refuses betas=(0, 0.99)"
# kind = "breaking-change"
# sources = ["https://github.com/NVlabs/stylegan3/issues/655", "https://github.com/brownvc/R3GAN/pull/21"]
# cause = """2.6 began to accept tensors as betas, and its new type check rejects the integer 0 that many GAN recipes \
#   use."""
# fix = "Write 0.0."
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.6"
# status = "error"
# type = "ValueError"
# message = "betas must be either both floats or both Tensors"
# ///
import torch

weight = torch.ones(1, requires_grad=True)
optimizer = torch.optim.Adam([weight], lr=0.1, betas=(0, 0.99))
weight.sum().backward()
optimizer.step()
assert abs(weight.item() - 0.9) < 1e-6, f"the weight became {weight.item()}"
