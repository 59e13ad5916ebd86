"""LLVM's OpenMP registers each process in /dev/shm, and leaves the file there unless the process exits in full.

A process that is killed as it registers leaves a blank one. The next process to get its number aborts as it loads
torch, or as it is forked, with "OMP: Error #15".
"""

from __future__ import annotations

import contextlib
import os
import re

_REGISTRATION = re.compile(r"__KMP_REGISTERED_LIB_(\d+)(_\d+)?")


class Registrations:
    """Those that appear from now on, since a fork, a crash and a kill each leave one; and any that is blank."""

    def __init__(self, folder: str = "/dev/shm") -> None:
        self._folder = folder
        self._older = {(name, inode) for name, inode in self._entries() if not self._is_blank(name)}
        self.sweep()

    def sweep(self) -> None:
        for name, _ in self._entries() - self._older:
            found = _REGISTRATION.fullmatch(name)
            if found and not os.path.exists(f"/proc/{found.group(1)}"):
                with contextlib.suppress(OSError):
                    os.unlink(os.path.join(self._folder, name))

    def _entries(self) -> set[tuple[str, int]]:
        """With inodes, since a process whose number was used before makes a new file under the old name."""
        try:
            return {(entry.name, entry.inode()) for entry in os.scandir(self._folder) if entry.name.startswith("__KMP")}
        except OSError:
            return set()

    def _is_blank(self, name: str) -> bool:
        with contextlib.suppress(OSError), open(os.path.join(self._folder, name), "rb") as file:
            return not any(file.read(1))
        return False
