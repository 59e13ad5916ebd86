# /// script
# dependencies = ["torch>=1.1"]
#
# [tool.torchmatrix]
# title = "cdist loses small distances once there are more than 25 points"
# kind = "breaking-change"
# sources = ["https://github.com/pytorch/pytorch/issues/42479", "https://github.com/pytorch/pytorch/issues/123082"]
# cause = """From 1.4 cdist computes Euclidean distances among more than 25 points with a matrix product. It \
#   subtracts large squares, and rounding swamps the distance between close points."""
# fix = "Pass compute_mode='donot_use_mm_for_euclid_dist'."
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.4"
# status = "wrong"
# message = "cdist put neighbouring points at distance"
# ///
import torch

points = 100000 + torch.arange(30.0).unsqueeze(1)  # one unit apart, far from the origin
distance = torch.cdist(points, points)[0, 1].item()
assert abs(distance - 1) < 1e-3, "cdist put neighbouring points at distance %s" % distance
