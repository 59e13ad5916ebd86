import torch

steps = torch.ones(4, 2, 5)
rnn = torch.nn.LSTM(input_size=steps.size(-1), hidden_size=3)
rnn(steps)
assert rnn.input_size == steps.size(-1), "the LSTM accepted an input of the wrong width"
