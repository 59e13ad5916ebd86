# /// script
# dependencies = ["torch>=2.1"]
#
# [tool.torchmatrix]
# title = "A cast to float8_e4m3fn hides overflow: it gives 448 where it gave NaN"
# kind = "breaking-change"
# sources = ["https://github.com/tinygrad/tinygrad/pull/17228", "https://github.com/pytorch/ao/pull/4364"]
# cause = """The format has no infinity. From 2.13 a value beyond its range becomes the largest finite one, so a NaN \
#   check no longer notices a bad scale."""
# fix = "Look for overflow before the cast. Values above 464 are those that became NaN."
# recorded = [
#   "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1", "2.10.0", "2.11.0", "2.12.1",
#   "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.13"
# status = "wrong"
# message = "the overflow went unnoticed"
# ///
import torch

x = torch.tensor([1.0, 1000.0])
small = x.to(torch.float8_e4m3fn)
overflow = small.float().isnan()
assert overflow.tolist() == [False, True], f"the overflow went unnoticed: the cast gave {small.float().tolist()}"
