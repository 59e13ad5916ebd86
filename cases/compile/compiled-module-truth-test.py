# /// script
# dependencies = ["torch>=2.1"]
#
# [tool.torchmatrix]
# title = "\"if model:\" raises TypeError once the model is compiled"
# kind = "regression"
# sources = [
#   "https://github.com/pytorch/pytorch/issues/196253",
#   "https://github.com/numz/ComfyUI-SeedVR2_VideoUpscaler/pull/596",
# ]
# cause = """In 2.10 the wrapper that torch.compile returns gained __len__ but not __bool__, so a truth test asks a \
#   module that is no container for its length. Fixed in 2.16."""
# fix = "Test \"model is not None\"."
# recorded = [
#   "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1", "2.10.0", "2.11.0", "2.12.1",
#   "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = ">=2.10,<2.16"
# status = "error"
# type = "TypeError"
# message = "does not support len()"
# ///
import torch

cache = {"model": torch.compile(torch.nn.Linear(2, 2), backend="eager")}
model = cache.get("model")
state = "cached" if model else "missing"
assert state == "cached", f"the model is {state}"
