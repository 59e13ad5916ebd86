# /// script
# dependencies = ["torch>=2.2"]
# ///
import io

import torch

model, x = torch.nn.Linear(2, 2), torch.ones(1, 2)
captured = torch.export.export(model, (x,))
file = io.BytesIO()
torch.export.save(captured, file)
file.seek(0)
loaded = torch.export.load(file).module()
assert torch.allclose(loaded(x), model(x)), "the loaded model gives another result"
