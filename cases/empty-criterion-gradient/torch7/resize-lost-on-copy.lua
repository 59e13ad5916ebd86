-- /// script
-- [tool.torchmatrix]
-- title = "A criterion's gradient stays empty, and View's backward fails on it"
-- kind = "breaking-change"
-- sources = ["https://github.com/bgshih/crnn/issues/82"]
-- cause = """The criterion resizes a second tensor that only shares data with its gradInput, which is what a copied \
--   C++ tensor is since TH++ commit 4826e70. That the reporter's port made such a copy is inferred."""
-- fix = "Resize the tensor itself, or pin TH++ v1.0."
-- symptoms = ["bad argument #1 to 'set' (expecting number or Tensor or Storage)"]
-- runtime = "torch7"
-- recorded = ["7"]
--
-- [[tool.torchmatrix.expect]]
-- status = "error"
-- message = "bad argument #1 to 'set' (expecting number or"
-- ///
-- The criterion resizes a second tensor header that only shares data with
-- self.gradInput (what a thpp::Tensor copy is), so self.gradInput stays empty.
require 'nn'
torch.setdefaulttensortype('torch.FloatTensor')
local Loss = torch.class('nn.FillInForward', 'nn.Criterion')
function Loss:updateOutput(x)
   local out = self.gradInput.new(self.gradInput)
   out:resizeAs(x):fill(1)
   return x:sum()
end
function Loss:updateGradInput() return self.gradInput end
local net = nn.Sequential():add(nn.View(-1, 3):setNumInputDims(1))
net:add(nn.Copy('torch.FloatTensor', 'torch.FloatTensor', true))
local loss, x = nn.FillInForward(), torch.ones(2, 6)
local y = net:forward(x)
loss:forward(y)
print(loss:backward(y):dim() .. '-dim gradient')
net:backward(x, loss:backward(y))
print('ok')
