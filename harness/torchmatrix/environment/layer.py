"""Packages on top of an environment. They are resolved against the torch and NumPy in it, and never replace them."""

import hashlib
import json
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from torchmatrix import files, releases
from torchmatrix.environment import wheels
from torchmatrix.environment.lock import Package
from torchmatrix.environment.model import this_platform
from torchmatrix.environment.tools import Mirrors, ToolError
from torchmatrix.errors import NotApplicableError, UnavailableError

PROTECTED = ("torch", "numpy")


def resolve_beside(
    requirements: Sequence[str], installed: Mapping[str, str], python: str, platform: str, mirrors: Mirrors, cache: Path
) -> tuple[Package, ...]:
    """The wheels to add to what is `installed` (name to version)."""
    with _stand_ins(installed) as pins:
        return wheels.resolve([*requirements, *pins], python, platform, mirrors, cache)


def build_layer(
    root: Path, requirements: Sequence[str], installed: Mapping[str, str], python: str, mirrors: Mirrors, cache: Path
) -> Path:
    """A folder under `root` for PYTHONPATH that holds `requirements`, built once for each such environment."""
    python = releases.minor(python)
    key = json.dumps([sorted(requirements), sorted(installed.items()), python])
    layer = root / hashlib.sha256(key.encode()).hexdigest()[:16]
    with files.locked(layer.with_suffix(".lock")) as guard:
        if not layer.is_dir():
            draft = layer.with_suffix(".draft")
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            try:
                _fill(draft, requirements, installed, python, mirrors, cache, guard)
            except ToolError as error:
                shutil.rmtree(draft)
                if error.no_solution:
                    raise NotApplicableError(str(error), "dependencies") from error
                raise UnavailableError(f"Can't install {', '.join(requirements)}: {error}") from error
            files.open_to_all(draft)
            draft.rename(layer)
    return layer


def _fill(
    folder: Path,
    requirements: Sequence[str],
    installed: Mapping[str, str],
    python: str,
    mirrors: Mirrors,
    cache: Path,
    guard: int,
) -> None:
    target = [
        "--python",
        sys.executable,
        "--python-version",
        python,
        "--python-platform",
        wheels.TARGETS[this_platform()],
    ]
    with _stand_ins(installed) as pins, tempfile.TemporaryDirectory() as scratch:
        # uv keeps to the versions in its output file where it can, so torch's own dependencies stay as they are.
        output = Path(scratch, "requirements.txt")
        present = [f"{name}=={version}" for name, version in installed.items() if name not in PROTECTED]
        output.write_text("\n".join(present))
        command = ["pip", "compile", "-", "-o", str(output), "--no-header", "--no-annotate", *target]
        command += [flag for name in PROTECTED if name in installed for flag in ("--no-emit-package", name)]
        resolved = wheels.uv(command, mirrors, cache, stdin="\n".join([*requirements, *pins])).splitlines()
    if missing := [line for line in resolved if line and not line.startswith("#") and line not in present]:
        command = ["pip", "install", "--no-deps", "--target", str(folder), "-r", "-", *target]
        wheels.uv(command, mirrors, cache, stdin="\n".join(missing), hold=[guard])


@contextmanager
def _stand_ins(installed: Mapping[str, str]) -> Iterator[list[str]]:
    """Requirements that pin torch and NumPy to empty wheels of the installed versions.

    The resolver then checks every other package against those versions, though no index may have them for this Python.
    """
    with tempfile.TemporaryDirectory() as folder:
        pins = []
        for name in filter(installed.__contains__, PROTECTED):
            version = releases.plain(installed[name])
            path = Path(folder, f"{name}-{version}-py3-none-any.whl")
            with zipfile.ZipFile(path, "w") as wheel:
                metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
                wheel.writestr(f"{name}-{version}.dist-info/METADATA", metadata)
                wheel.writestr(f"{name}-{version}.dist-info/WHEEL", "Wheel-Version: 1.0\nTag: py3-none-any\n")
            pins.append(f"{name} @ {path.as_uri()}")
        yield pins
