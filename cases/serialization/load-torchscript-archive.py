# /// script
# dependencies = ["torch>=1.6,<2.16"]
#
# [tool.torchmatrix]
# title = "torch.load refuses a TorchScript archive"
# kind = "breaking-change"
# sources = [
#   "https://github.com/mlcommons/inference/issues/2056",
#   "https://github.com/Acly/comfyui-inpaint-nodes/issues/116",
# ]
# cause = """torch.load used to hand a TorchScript archive to torch.jit.load. From 2.6 its default, weights_only=True, \
#   forbids that, and 2.16 dropped the format."""
# fix = "Call torch.jit.load, on a file that you trust. On 2.16 the model must be exported again with torch.export."
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.6"
# status = "error"
# type = "RuntimeError"
# message = "with TorchScript archives passed to"
# ///
import io

import torch

model, x = torch.nn.Linear(2, 2), torch.ones(1, 2)
file = io.BytesIO()
torch.jit.save(torch.jit.trace(model, (x,)), file)
file.seek(0)
loaded = torch.load(file)
assert torch.allclose(loaded(x), model(x)), "the loaded model gives another result"
