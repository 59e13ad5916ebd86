"""LLVM's OpenMP registers each process in /dev/shm, and leaves the file there unless the process exits in full."""

from __future__ import annotations

import contextlib
import os
import re

_FOLDER = "/dev/shm"
_REGISTRATION = re.compile(r"__KMP_REGISTERED_LIB_(\d+)(_\d+)?")


class Registrations:
    """Those that appear from now on. A fork, a crash and a kill each leave one."""

    def __init__(self) -> None:
        self._older = _names()

    def sweep(self) -> None:
        for found in filter(None, map(_REGISTRATION.fullmatch, _names() - self._older)):
            if not os.path.exists(f"/proc/{found.group(1)}"):
                with contextlib.suppress(OSError):
                    os.unlink(os.path.join(_FOLDER, found.group()))


def _names() -> set[str]:
    try:
        return set(os.listdir(_FOLDER))
    except OSError:
        return set()
