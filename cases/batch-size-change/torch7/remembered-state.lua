-- /// script
-- [tool.torchmatrix]
-- title = "Forward fails on a state remembered from another batch size"
-- kind = "misuse"
-- sources = ["https://github.com/Element-Research/rnn/issues/348"]
-- cause = """With remember('both') a Sequencer carries its state into the next call, where it does not fit a batch \
--   of another size. This one fails in forward; a saved batch size fails in backward."""
-- fix = "Call forget() when the batch size changes."
-- correct = "error"
-- runtime = "torch7"
-- recorded = ["7"]
--
-- [[tool.torchmatrix.expect]]
-- status = "error"
-- message = "inconsistent tensor size"
-- ///
-- A look-alike of the reported failure, not its cause: state remembered across a batch-size change fails in forward.
require 'rnn'
local net = nn.Sequencer(nn.LSTM(3, 5)):remember('both')
net:forward{torch.ones(8, 3)}
net:forward{torch.ones(4, 3)}
print('ok')
