# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "grid_sample reads other positions by default"
# kind = "breaking-change"
# sources = ["https://github.com/pytorch/pytorch/issues/33047"]
# cause = """The default became align_corners=False in 1.4, although the warning says 1.3. The coordinates -1 and 1 \
#   now mean the image's outer edges, not the centres of its corner pixels."""
# fix = "Pass align_corners=True, to affine_grid as well."
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.4"
# status = "wrong"
# message = "grid_sample read"
# ///
import torch
import torch.nn.functional as F

image = torch.arange(16.0).view(1, 1, 4, 4)
points = torch.tensor([[[[-0.5, -0.5], [1.0, 1.0]]]])
values = F.grid_sample(image, points).flatten().tolist()
assert values == [3.75, 15], f"grid_sample read {values}"
