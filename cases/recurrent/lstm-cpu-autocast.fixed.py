import torch

torch.backends.mkldnn.enabled = False
rnn = torch.nn.LSTM(4, 4)
with torch.autocast("cpu", dtype=torch.bfloat16):
    outputs, _ = rnn(torch.ones(3, 2, 4))
assert outputs.shape == (3, 2, 4), f"the outputs have shape {list(outputs.shape)}"
