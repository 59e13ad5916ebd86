"""Solving and installing conda-forge packages, with no conda on the machine."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import msgspec

from torchmatrix.environment.lock import CondaPackage
from torchmatrix.environment.tools import Mirrors, run_tool


def solve(specs: Sequence[str], platform: str, mirrors: Mirrors, cache: Path) -> tuple[CondaPackage, ...]:
    answer = _ask("solve", {"specs": specs, "platform": platform, "mirror": mirrors.conda, "cache": str(cache)})
    return msgspec.json.decode(answer, type=tuple[CondaPackage, ...])


def install(
    packages: Sequence[CondaPackage],
    prefix: Path,
    mirrors: Mirrors,
    cache: Path,
    downloaded: Callable[[int], None],
    hold: Sequence[int],
    runs_at: str | None = None,
) -> None:
    """Download, verify and link. `runs_at` is the path that the files will have when used, if not `prefix`."""
    request = {"packages": packages, "prefix": str(prefix), "runs_at": runs_at}
    _ask(
        "install",
        request | {"mirror": mirrors.conda, "cache": str(cache)},
        on_line=lambda line: downloaded(int(line)) if line.isdigit() else None,
        hold=hold,
    )


def _ask(verb: str, request: dict[str, Any], **options: Any) -> str:
    worker = Path(__file__).with_name("conda_worker.py")
    return run_tool([sys.executable, "-P", worker, verb], stdin=msgspec.json.encode(request).decode(), **options)
