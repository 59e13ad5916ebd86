# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "Integer fmod by zero kills the process or is refused"
# kind = "misuse"
# sources = ["https://github.com/pytorch/pytorch/issues/32699"]
# cause = """An integer has no NaN to stand for a remainder by zero. Up to 1.5 the processor's exception kills the \
#   process; from 1.6 the divisor is checked."""
# fix = "Replace the zero divisors first. A divisor of one gives a remainder of zero, as NumPy does for zero."
# correct = "error"
#
# [[tool.torchmatrix.expect]]
# torch = "<1.6"
# status = "crash"
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.6"
# status = "error"
# type = "RuntimeError"
# message = "ZeroDivisionError"
# ///
import torch

counts, bucket_sizes = torch.tensor([9, 4]), torch.tensor([2, 0])
left_over = torch.fmod(counts, bucket_sizes)
assert left_over.tolist() == [1, 0], f"fmod by zero gave {left_over.tolist()}"
