import torch

torch.manual_seed(5)
noise = (torch.randint(2048, (4,)).float() / 2048).half()
want = torch.tensor([0.42334, 0.10059, 0.9917, 0.84229], dtype=torch.float16)
assert noise.tolist() == want.tolist(), f"seeded float16 rand gave {noise.tolist()}"
