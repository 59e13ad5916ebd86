import io

import torch

model, x = torch.nn.Linear(2, 2), torch.ones(1, 2)
file = io.BytesIO()
torch.jit.save(torch.jit.trace(model, (x,)), file)
file.seek(0)
loaded = torch.jit.load(file)
assert torch.allclose(loaded(x), model(x)), "the loaded model gives another result"
