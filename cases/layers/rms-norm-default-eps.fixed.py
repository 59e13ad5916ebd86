import torch

norm = torch.nn.RMSNorm(2, eps=torch.finfo(torch.bfloat16).eps, dtype=torch.bfloat16)
output = norm(torch.full((2,), 0.01, dtype=torch.bfloat16))[0].item()
assert abs(output - 0.112) < 0.01, f"RMSNorm scaled the input to {output}"
