-- /// script
-- [tool.torchmatrix]
-- title = "BiSequencerLM's gradInput keeps the length of a longer sequence"
-- kind = "bug"
-- sources = ["https://github.com/Element-Research/rnn/issues/418"]
-- cause = """BiSequencerLM reuses its gradInput table and never shortens it, so the module before it gets more \
--   gradients than it had inputs."""
-- fix = "Set the module's gradInput to {} before each backward."
-- runtime = "torch7"
-- recorded = ["7"]
--
-- [[tool.torchmatrix.expect]]
-- status = "error"
-- message = "gradOutput should have as many elements as input"
-- ///
-- BiSequencerLM never shortens its gradInput table.
require 'rnn'
local bi = nn.BiSequencerLM(nn.LSTM(3, 3))
local net = nn.Sequential():add(nn.Sequencer(nn.Linear(3, 3))):add(bi)
local function seq(n, width)
   local t = {}
   for i = 1, n do t[i] = torch.ones(2, width) end
   return t
end
for _, n in ipairs{5, 3} do
   local xs = seq(n, 3)
   net:forward(xs)
   net:backward(xs, seq(n, 6))
   assert(#bi.gradInput == n)
end
print('ok')
