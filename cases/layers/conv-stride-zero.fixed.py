import torch

conv = torch.nn.Conv2d(2, 2, kernel_size=3, stride=1)
out = conv(torch.ones(1, 2, 8, 8))
assert out.shape == (1, 2, 6, 6), f"the convolution gave shape {list(out.shape)}"
