# /// script
# dependencies = ["torch>=2.9"]
# ///
from torch.onnx._internal.torchscript_exporter.symbolic_opset14 import _attention_scale

assert callable(_attention_scale)
