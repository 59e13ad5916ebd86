# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "view fails on a comparison with a transposed tensor"
# kind = "breaking-change"
# sources = ["https://github.com/pytorch/examples/issues/836"]
# cause = """view needs a suitable memory layout. From 1.7 a comparison keeps the layout of a transposed input, \
#   which broke the widely copied top-k accuracy function."""
# fix = "Use reshape instead of view."
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.7"
# status = "error"
# type = "RuntimeError"
# message = "view size is not compatible with input tensor's size and stride"
# ///
import torch

logits, truth = torch.arange(20.0).view(4, 5), torch.tensor([4, 3, 0, 1])
ranked = logits.topk(3, dim=1)[1].t()
hits = ranked == truth.unsqueeze(0).expand(3, 4)
in_top_two = hits[:2].view(-1).sum().item()
assert in_top_two == 2, f"{in_top_two} answers are in the top two"
