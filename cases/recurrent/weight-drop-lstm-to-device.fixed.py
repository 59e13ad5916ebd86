import torch

lstm = torch.nn.LSTM(3, 4)
lstm.to("cpu")
lstm.raw_weight = lstm.weight_hh_l0
del lstm.weight_hh_l0
lstm.weight_hh_l0 = torch.nn.functional.dropout(lstm.raw_weight, 0.5)
output, _ = lstm(torch.ones(2, 1, 3))
output.sum().backward()
assert lstm.raw_weight.grad is not None, "the raw weight got no gradient"
