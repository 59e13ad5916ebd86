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
# recorded = [
#   "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0", "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1",
#   "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1", "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1",
#   "2.15.0", "2.16.0",
# ]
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
