import io

import torch

model = torch.nn.Linear(2, 2)
file = io.BytesIO()
torch.save(model.state_dict(), file)
file.seek(0)
loaded = torch.nn.Linear(2, 2)
loaded.load_state_dict(torch.load(file))
assert torch.equal(loaded.weight, model.weight), "the loaded model has other weights"
