-- /// script
-- [tool.torchmatrix]
-- title = "BiSequencerLM gives a wrong gradient for a longer sequence after a shorter one"
-- kind = "bug"
-- sources = ["https://github.com/Element-Research/rnn/issues/418"]
-- cause = """The last slot of gradInput stays an alias of a buffer in the backward rnn. A longer sequence writes \
--   through that slot, and nothing is raised."""
-- fix = "Set the module's gradInput to {} before each backward."
-- runtime = "torch7"
-- recorded = ["7"]
--
-- [[tool.torchmatrix.expect]]
-- status = "wrong"
-- message = "wrong gradient at step"
-- ///
-- After a short sequence, the old last slot of gradInput still aliases a
-- buffer of the backward rnn, so a LONGER sequence may get a wrong gradient with no error.
require 'rnn'
torch.manualSeed(1)
local used = nn.BiSequencerLM(nn.LSTM(3, 3))
local fresh = used:clone()
local function seq(n, width)
   local t = {}
   for i = 1, n do t[i] = torch.randn(2, width) end
   return t
end
local short = seq(3, 3)
used:forward(short); used:backward(short, seq(3, 6))
local xs, gs = seq(5, 3), seq(5, 6)
used:forward(xs); fresh:forward(xs)
local got, want = used:backward(xs, gs), fresh:backward(xs, gs)
for i = 1, 5 do
   local d = (got[i] - want[i]):abs():max()
   assert(d < 1e-12, ('wrong gradient at step %d (off by %.4f)'):format(i, d))
end
print('ok')
