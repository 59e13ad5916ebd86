-- /// script
-- [tool.torchmatrix]
-- title = "Backward with another input than forward had gives a wrong gradient"
-- kind = "misuse"
-- sources = ["https://github.com/AaltoVision/camera-relocalisation/issues/3"]
-- cause = """Forward gets a table of two views and backward the packed tensor. The stock CPU modules raise nothing, \
--   and compute the weight gradient from the wrong samples."""
-- fix = "Give backward the input that forward had."
-- correct = "error"
-- runtime = "torch7"
-- recorded = ["7"]
--
-- [[tool.torchmatrix.expect]]
-- status = "wrong"
-- message = "wrong gradient (relative error"
-- ///
-- The same mistake with stock nn modules only: no error, a wrong weight gradient.
require 'nn'
torch.manualSeed(1)
local function branch()
   return nn.Sequential():add(nn.SpatialConvolution(3, 4, 3, 3)):add(nn.SpatialBatchNormalization(4))
end
local net = nn.Sequential():add(nn.ParallelTable():add(branch()):add(branch()))
local _, grad = net:getParameters()
local packed = torch.randn(6, 2, 3, 5, 5)
local pair = {packed:select(2, 1), packed:select(2, 2)}
local g = {torch.randn(6, 4, 3, 3), torch.randn(6, 4, 3, 3)}
local function gradient(input)
   grad:zero(); net:forward(pair); net:backward(input, g)
   return grad:clone()
end
local want = gradient(pair)
local got = gradient(packed)
local off = (got - want):norm() / want:norm()
assert(off < 1e-12, ('wrong gradient (relative error %.2f)'):format(off))
print('ok')
