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
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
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
