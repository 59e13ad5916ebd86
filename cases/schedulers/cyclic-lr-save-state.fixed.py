import io

import torch

optimizer = torch.optim.SGD([torch.zeros(1, requires_grad=True)], lr=0.1, momentum=0.9)
scheduler = torch.optim.lr_scheduler.CyclicLR(optimizer, base_lr=0.1, max_lr=1.0)
state = scheduler.state_dict()
state.pop("_scale_fn_ref", None)
torch.save(state, io.BytesIO())
