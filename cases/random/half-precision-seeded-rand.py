# /// script
# dependencies = ["torch>=1.6"]
#
# [tool.torchmatrix]
# title = "Seeded float16 uniform numbers change"
# kind = "breaking-change"
# sources = ["https://github.com/ThalesGroup/scio/issues/51"]
# cause = """Up to 2.11 each float16 number was made from 11 random bits. From 2.12 it is drawn as float32 and \
#   rounded, so the same seed gives other numbers."""
# fix = "For the old numbers, draw integers below 2048 and divide by 2048. In new code, draw in float32 and cast."
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.12"
# status = "wrong"
# message = "seeded float16 rand gave"
# ///
import torch

torch.manual_seed(5)
noise = torch.rand(4, dtype=torch.float16)
want = torch.tensor([0.42334, 0.10059, 0.9917, 0.84229], dtype=torch.float16)
assert noise.tolist() == want.tolist(), f"seeded float16 rand gave {noise.tolist()}"
