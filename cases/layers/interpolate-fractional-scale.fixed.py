import torch

x = torch.tensor([[[0.0, 1.0, 2.0, 3.0, 4.0]]])
y = torch.nn.functional.interpolate(x, size=int(x.size(2) * 0.5), mode="linear", align_corners=False)
assert y.tolist() == [[[0.75, 3.25]]], "interpolate sampled other positions: %s" % y.tolist()
