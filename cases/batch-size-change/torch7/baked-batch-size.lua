-- /// script
-- [tool.torchmatrix]
-- title = "Backward fails at a new batch size in a cell that saved the old one"
-- kind = "misuse"
-- sources = ["https://github.com/Element-Research/rnn/issues/348"]
-- cause = """The recurrent cell saves its constructor's batch size, in checkpoints too, and sizes the cell state's \
--   gradient with it. Forward never reads that buffer, so only backward fails."""
-- fix = "Set the saved batch size of every such cell to the new one, and call forget()."
-- symptoms = [
--   "ConcatTable.lua:55: bad argument #2 to 'add' (sizes do not match",
--   "bad argument #2 to 'add' (sizes do not match",
-- ]
-- correct = "error"
-- runtime = "torch7"
-- recorded = ["7"]
--
-- [[tool.torchmatrix.expect]]
-- status = "error"
-- message = "inconsistent tensor size"
-- ///
-- A recurrent cell keeps the batch size it was constructed with and uses it
-- only to size the zero gradient for its cell state. Forward never reads that buffer.
require 'rnn'
local Cell, Base = torch.class('nn.FixedBatchLSTM', 'nn.LSTM')
function Cell:__init(nIn, nOut, batch)
   Base.__init(self, nIn, nOut)
   self.batch = batch
end
function Cell:updateGradInput(x, g)
   self.userNextGradCell = torch.zeros(self.batch, self.outputSize)
   return Base.updateGradInput(self, x, g)
end
local function step(net, batch)
   local xs = {torch.ones(batch, 3), torch.ones(batch, 3)}
   net:forward(xs)
   print('forward ok, batch ' .. batch)
   net:backward(xs, {torch.ones(batch, 5), torch.ones(batch, 5)})
end
local net = nn.Sequencer(nn.FixedBatchLSTM(3, 5, 8)):remember('both')
step(net, 8)
net = torch.deserialize(torch.serialize(net)) -- the checkpoint carries batch = 8
net:forget()
step(net, 4)
print('ok')
