"""An environment as it is declared: by our list, by a project, or on the command line."""

import platform
import re
import sys
from typing import Literal

import msgspec

_PLATFORMS = {
    ("linux", "x86_64"): "linux-64",
    ("linux", "aarch64"): "linux-aarch64",
    ("darwin", "x86_64"): "osx-64",
    ("darwin", "arm64"): "osx-arm64",
}


class Environment(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """A torch that we install. What is left out is chosen when the environment is locked."""

    torch: str
    build: str | None = None
    python: str | None = None
    source: Literal["pypi", "conda-forge"] = "pypi"
    index: str | None = None
    packages: tuple[str, ...] = ()
    name: str | None = None
    default: bool = False
    primary: bool = True

    def named(self, build: str | None = None) -> str:
        return self.name or "-".join(filter(None, [self.torch, build or self.build]))


class Existing(msgspec.Struct, frozen=True):
    """An install that the user already has. Only its probe can tell what it holds."""

    kind: Literal["python", "lua", "image"]
    target: str


def build_of(cuda: str | None) -> str:
    """The build label of a CUDA version: cu118 for 11.8.89, and cpu for none."""
    return "cu" + "".join(cuda.split(".")[:2]) if cuda else "cpu"


def cuda_of(build: str | None) -> str | None:
    found = re.fullmatch(r"cu(\d+)(\d)", build or "")
    return f"{found[1]}.{found[2]}" if found else None


def this_platform() -> str:
    """This machine, by conda's name for it."""
    machine = platform.machine()
    return _PLATFORMS.get((sys.platform, machine), f"{sys.platform}-{machine}")
