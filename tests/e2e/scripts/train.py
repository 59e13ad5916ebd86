"""Train a small causal language model on a repeating sequence."""

import argparse
import math

import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--vocabulary", type=int, default=20)
parser.add_argument("--width", type=int, default=16)
parser.add_argument("--length", type=int, default=8)
parser.add_argument("--batch-size", type=int, default=16)
parser.add_argument("--epochs", type=int, default=3)
parser.add_argument("--lr", type=float, default=0.01)
args = parser.parse_args()


class Attention(nn.Module):
    def __init__(self, width, dropout=0.1):
        super().__init__()
        self.project = nn.Linear(width, 3 * width)
        self.dropout = nn.Dropout(dropout)
        self.scale = 1 / math.sqrt(width)

    def forward(self, x):
        query, key, value = self.project(x).chunk(3, dim=-1)
        scores = query @ key.transpose(1, 2) * self.scale
        # A position must not see those after it.
        future = torch.ones(x.size(1), x.size(1)).triu(1).byte()
        scores = scores.masked_fill(future, -1e9)
        return self.dropout(F.softmax(scores, dim=-1)) @ value


class Block(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.attention = Attention(width)
        self.norm = nn.LayerNorm(width)
        self.mix = nn.Sequential(
            nn.Linear(width, 2 * width),
            nn.ReLU(),
            nn.Linear(2 * width, width),
        )

    def forward(self, x):
        x = x + self.attention(self.norm(x))
        return x + self.mix(x)


class Model(nn.Module):
    def __init__(self, vocabulary, width):
        super().__init__()
        self.embed = nn.Embedding(vocabulary, width)
        self.block = Block(width)
        self.head = nn.Linear(width, vocabulary)

    def forward(self, tokens):
        return self.head(self.block(self.embed(tokens)))


def make_loader(samples):
    starts = torch.randint(args.vocabulary, (samples, 1))
    tokens = (starts + torch.arange(args.length + 1)) % args.vocabulary
    data = TensorDataset(tokens[:, :-1], tokens[:, 1:])
    return DataLoader(data, batch_size=args.batch_size, shuffle=True)


def train_epoch(model, loader, optimizer):
    model.train()
    total = 0.0
    for step, (inputs, targets) in enumerate(loader):
        optimizer.zero_grad()
        logits = model(inputs)
        loss = F.cross_entropy(logits.reshape(-1, args.vocabulary), targets.reshape(-1))
        loss.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        total += loss.item()
        if step % 4 == 0:
            print(f"  step {step}: loss {loss.item():.3f}")
    return total / len(loader)


def main():
    torch.manual_seed(0)
    loader = make_loader(128)
    model = Model(args.vocabulary, args.width)
    optimizer = torch.optim.Adam(model.parameters(), lr=args.lr)
    history = []
    for epoch in range(args.epochs):
        history.append(train_epoch(model, loader, optimizer))
        print(f"epoch {epoch}: mean loss {history[-1]:.3f}")
    torch.save(model.state_dict(), "model.pt")


if __name__ == "__main__":
    main()
