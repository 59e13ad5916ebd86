# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "Freeing a long chain of in-place writes crashes the process"
# kind = "regression"
# sources = ["https://github.com/pytorch/pytorch/issues/155322"]
# cause = """Each write of a value that needs a gradient adds a node to one chain. Up to 1.1, and on 1.13 to 2.12, \
#   the chain is freed by recursion, which overflows the stack, often only when the interpreter exits."""
# fix = "Collect the values in a list and stack them, or write under torch.no_grad() if no gradient is needed."
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = "<1.2"
# status = "crash"
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.13,<2.13"
# status = "crash"
# ///
import torch

gain = torch.ones((), requires_grad=True)
table = torch.zeros(2)
for step in range(150000):
    table[step % 2] = gain
assert table.requires_grad and table.tolist() == [1, 1], f"the table holds {table}"
