import torch
import torch.nn.functional as F

prediction = torch.tensor([1.0, 2.0], dtype=torch.float64, requires_grad=True)
target = torch.tensor([0.5, 0.5])
F.mse_loss(prediction, target.to(prediction.dtype)).backward()
assert prediction.grad.tolist() == [0.5, 1.5], f"the gradient is {prediction.grad.tolist()}"
