# /// script
# dependencies = ["torch>=2.1"]
#
# [tool.torchmatrix]
# title = "The private helpers of torch.onnx.symbolic_opset14 cannot be imported"
# kind = "breaking-change"
# sources = [
#   "https://github.com/huggingface/optimum-onnx/issues/83",
#   "https://github.com/openvinotoolkit/nncf/pull/3690",
# ]
# cause = """2.9 moved the TorchScript ONNX exporter to torch.onnx._internal.torchscript_exporter. The old modules \
#   pass on only their public names, and optimum imported private ones."""
# fix = "Upgrade the library that makes the import, or import from the new module."
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.9"
# status = "error"
# type = "ImportError"
# message = "cannot import name '_attention_scale' from 'torch.onnx.symbolic_opset14'"
# ///
from torch.onnx.symbolic_opset14 import _attention_scale

assert callable(_attention_scale)
