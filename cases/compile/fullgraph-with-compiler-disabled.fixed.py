# /// script
# dependencies = ["torch>=2.6"]
# ///
import torch

torch.compiler.set_stance("force_eager")


@torch.compile(backend="eager", fullgraph=True)
def double(x):
    return 2 * x


result = double(torch.ones(1))
assert result.item() == 2, f"the function gave {result}"
