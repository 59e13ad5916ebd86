import torch

layer = torch.nn.TransformerEncoderLayer(8, 2, 16, batch_first=True).eval()
with torch.enable_grad(), torch.autocast("cpu", dtype=torch.bfloat16):
    output = layer(torch.ones(1, 3, 8)).detach()
assert output.shape == (1, 3, 8), f"the output has shape {output.shape}"
