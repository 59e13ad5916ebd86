# /// script
# dependencies = ["torch>=1.4"]
# ///
import torch

points = 100000 + torch.arange(30.0).unsqueeze(1)  # one unit apart, far from the origin
distance = torch.cdist(points, points, compute_mode="donot_use_mm_for_euclid_dist")[0, 1].item()
assert abs(distance - 1) < 1e-3, "cdist put neighbouring points at distance %s" % distance
