"""Splitting a run between machines, by environment, so that each is built only once."""

import re
from collections.abc import Sequence

from torchmatrix.engine.targets import Target
from torchmatrix.errors import InputError


def shard_of(targets: Sequence[Target], shard: str) -> list[Target]:
    """Part I of N. The split depends on the locks alone, so every machine works out the same one."""
    found = re.fullmatch(r"(\d+)/(\d+)", shard)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise InputError(f"--shard {shard} is not a shard. Write I/N with I from 1 to N, such as 2/4.")
    parts: list[list[Target]] = [[] for _ in range(min(int(found[2]), len(targets)))]
    if int(found[1]) > len(parts):
        raise InputError(f"--shard {shard} is empty: there are only {len(targets)} environments. Use fewer shards.")
    for target in sorted(targets, key=lambda target: (-_weight(target), target.name)):
        min(parts, key=lambda part: sum(map(_weight, part))).append(target)
    return parts[int(found[1]) - 1]


def _weight(target: Target) -> int:
    return target.lock.sizes()[1] if target.lock else 1
