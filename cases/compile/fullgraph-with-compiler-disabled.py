# /// script
# dependencies = ["torch>=2.1"]
#
# [tool.torchmatrix]
# title = "A fullgraph=True function raises when the compiler is switched off"
# kind = "breaking-change"
# sources = ["https://github.com/unslothai/unsloth-zoo/pull/1183", "https://github.com/pytorch/pytorch/issues/181247"]
# cause = """From 2.13 fullgraph=True raises if nothing was compiled, even when compiling was turned off on purpose \
#   with TORCH_COMPILE_DISABLE=1 or torch._dynamo.config.disable."""
# fix = "Turn compiling off with torch.compiler.set_stance(\"force_eager\"), or with TORCHDYNAMO_DISABLE=1."
# recorded = [
#   "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1", "2.10.0", "2.11.0", "2.12.1",
#   "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.13"
# status = "error"
# type = "RuntimeError"
# message = "fullgraph=True found no compiled frames"
# ///
import torch
import torch._dynamo

torch._dynamo.config.disable = True  # What TORCH_COMPILE_DISABLE=1 sets.


@torch.compile(backend="eager", fullgraph=True)
def double(x):
    return 2 * x


result = double(torch.ones(1))
assert result.item() == 2, f"the function gave {result}"
