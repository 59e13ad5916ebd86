import torch

torch.manual_seed(0)
layer = torch.nn.TransformerEncoderLayer(8, 2, 16, batch_first=True).eval()
bias = torch.randn(3, 3)
with torch.enable_grad():
    output = layer(torch.randn(1, 3, 8), src_mask=bias).detach()
assert not output.isnan().any(), "the attention bias gave NaN"
