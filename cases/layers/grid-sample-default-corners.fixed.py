# /// script
# dependencies = ["torch>=1.3"]
# ///
import torch
import torch.nn.functional as F

image = torch.arange(16.0).view(1, 1, 4, 4)
points = torch.tensor([[[[-0.5, -0.5], [1.0, 1.0]]]])
values = F.grid_sample(image, points, align_corners=True).flatten().tolist()
assert values == [3.75, 15], f"grid_sample read {values}"
