-- /// script
-- [tool.torchmatrix]
-- title = "BatchNormalization's backward fails when it is given another input than forward had"
-- kind = "misuse"
-- sources = ["https://github.com/AaltoVision/camera-relocalisation/issues/3"]
-- cause = """Forward gets a table of two views and backward the packed tensor, which ParallelTable indexes along the \
--   batch axis. cudnn's convolution, imitated here on the CPU, then resizes the output that BatchNormalization \
--   reads."""
-- fix = "Give backward the input that forward had."
-- symptoms = ["input_ and gradOutput_ shapes do not match"]
-- correct = "error"
-- runtime = "torch7"
-- recorded = ["7"]
--
-- [[tool.torchmatrix.expect]]
-- status = "error"
-- message = "input and gradOutput shapes do not match"
-- ///
-- forward gets a table of two views; backward gets the packed tensor, which
-- ParallelTable indexes along the batch axis instead of the pair axis.
require 'nn'
-- CPU stand-in for one habit of cudnn.SpatialConvolution: any call that sees a new input
-- size also resizes self.output. Without it nothing is raised (see silent-wrong-gradient).
local Conv, Base = torch.class('nn.ResizingConv', 'nn.SpatialConvolution')
function Conv:updateGradInput(x, g)
   local size = self.output:size()
   size[1] = x:size(1)
   self.output:resize(size)
   return Base.updateGradInput(self, x, g)
end
local function branch()
   return nn.Sequential():add(nn.ResizingConv(3, 4, 3, 3)):add(nn.SpatialBatchNormalization(4))
end
torch.manualSeed(1)
local net = nn.Sequential():add(nn.ParallelTable():add(branch()):add(branch()))
local packed = torch.randn(6, 2, 3, 5, 5) -- batch x pair x C x H x W
local pair = {packed:select(2, 1), packed:select(2, 2)}
net:forward(pair)
net:backward(packed, {torch.randn(6, 4, 3, 3), torch.randn(6, 4, 3, 3)})
print('ok')
