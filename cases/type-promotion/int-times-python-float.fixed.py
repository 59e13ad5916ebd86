import torch

lengths = torch.tensor([10, 20, 30])
halves = lengths.float() * 0.5
assert halves.tolist() == [5, 10, 15], f"an integer tensor times 0.5 gave {halves.tolist()}"
