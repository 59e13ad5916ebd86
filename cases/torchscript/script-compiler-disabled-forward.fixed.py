import inspect

import torch


def double(x):
    return 2 * x


class Model(torch.nn.Module):
    @torch.compiler.disable(recursive=False)
    def forward(self, x):
        return double(x)


Model.forward = inspect.unwrap(Model.forward)
result = torch.jit.script(Model())(torch.ones(1))
assert result.item() == 2, f"the scripted model gave {result}"
