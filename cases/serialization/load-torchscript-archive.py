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
# recorded = [
#   "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0", "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1",
#   "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1", "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1",
#   "2.15.0",
# ]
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
