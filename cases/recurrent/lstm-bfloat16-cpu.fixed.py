import torch

torch.backends.mkldnn.enabled = False
rnn = torch.nn.LSTM(4, 4).to(torch.bfloat16)
outputs, _ = rnn(torch.ones(3, 2, 4, dtype=torch.bfloat16))
assert outputs.dtype == torch.bfloat16, f"the outputs are {outputs.dtype}"
