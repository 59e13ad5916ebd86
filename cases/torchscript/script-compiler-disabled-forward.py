# /// script
# dependencies = ["torch>=2.1,<2.16"]
#
# [tool.torchmatrix]
# title = "torch.jit.script cannot see the globals of a forward marked torch.compiler.disable"
# kind = "regression"
# sources = ["https://github.com/pytorch/pytorch/issues/160059"]
# cause = """From 2.8 the wrapper that torch.compiler.disable(recursive=False) puts around a method hides the globals \
#   of its module from TorchScript."""
# fix = "Script the undecorated method, which inspect.unwrap returns."
# recorded = [
#   "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1", "2.10.0", "2.11.0", "2.12.1",
#   "2.13.0", "2.14.1", "2.15.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.8"
# status = "error"
# type = "RuntimeError"
# message = "undefined value"
# ///
import torch


def double(x):
    return 2 * x


class Model(torch.nn.Module):
    @torch.compiler.disable(recursive=False)
    def forward(self, x):
        return double(x)


result = torch.jit.script(Model())(torch.ones(1))
assert result.item() == 2, f"the scripted model gave {result}"
