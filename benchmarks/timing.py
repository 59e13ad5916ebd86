"""Timing commands, and the figures that come of it."""

import heapq
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from torchmatrix.engine.conditions import cores

_ATTEMPTS = 5


@dataclass(frozen=True)
class Command:
    argv: Sequence[str | Path]
    cwd: Path
    variables: Mapping[str, str] | None = None
    codes: Sequence[int] = (0,)
    """With any other exit code it did not do the work, and its time would mean nothing."""
    patience: float | None = None
    """Seconds after which it is taken to hang. Up to torch 1.8, a plain interpreter sometimes does at exit."""

    def run(self) -> float:
        """The seconds that it took. An attempt that hangs is not charged."""
        for _ in range(_ATTEMPTS):
            with suppress(subprocess.TimeoutExpired):
                return self._attempt()
        sys.exit(f"`{self}` hung in each of {_ATTEMPTS} attempts.")

    def __str__(self) -> str:
        return " ".join(map(str, self.argv))

    def _attempt(self) -> float:
        began = time.perf_counter()
        done = subprocess.run(
            self.argv,
            cwd=self.cwd,
            env=self.variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=self.patience,
        )
        if done.returncode not in self.codes:
            sys.exit(f"`{self}` ended with exit code {done.returncode}:\n{done.stdout[-3000:]}{done.stderr[-3000:]}")
        return time.perf_counter() - began


@dataclass(frozen=True)
class Figure:
    """`ours` over `theirs` should be `at_most` this."""

    work: str
    against: str
    ours: float
    theirs: float
    at_most: float | None = None
    unit: str = "s"

    @property
    def met(self) -> bool:
        return self.at_most is None or self.ours <= self.at_most * self.theirs


def seconds(*commands: Command) -> float:
    """The time to run them all, in this order, each on the first core that is free."""
    busy = [0.0] * cores()
    with ThreadPoolExecutor(cores()) as pool:
        for duration in pool.map(Command.run, commands):
            heapq.heapreplace(busy, busy[0] + duration)
    return max(busy)


def medians(rounds: int, *contestants: Callable[[], float]) -> list[float]:
    """They take turns, so that a machine whose speed drifts is fair to all."""
    times = [[contestant() for contestant in contestants] for _ in range(rounds)]
    return [statistics.median(own) for own in zip(*times, strict=True)]
