import torch

cache = {"model": torch.compile(torch.nn.Linear(2, 2), backend="eager")}
model = cache.get("model")
state = "cached" if model is not None else "missing"
assert state == "cached", f"the model is {state}"
