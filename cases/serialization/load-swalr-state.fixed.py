import io

import torch
from torch.optim.swa_utils import SWALR

optimizer = torch.optim.SGD([torch.zeros(1, requires_grad=True)], lr=0.1)
scheduler = SWALR(optimizer, swa_lr=0.01)
state = scheduler.state_dict()
state.pop("anneal_func", None)
file = io.BytesIO()
torch.save(state, file)
file.seek(0)
scheduler.load_state_dict(torch.load(file))
