"""The supervisor's side of the launchers: starting each when it is first needed, and keeping it warm."""

from __future__ import annotations

import os
import socket
import sys

from . import processes
from .layout import BOOT
from .link import Link

IMPORT_PATIENCE = 600


class Launchers:
    """A tree of launchers that share one set of environment variables, by the modules that each has imported."""

    def __init__(self) -> None:
        self.pids: set[int] = set()
        self._links: dict[tuple[str, ...], Link] = {}
        self._variables: dict[str, str] = {}

    def get(self, variables: dict[str, str], modules: tuple[str, ...]) -> Link:
        """Raises OSError if the modules can't be imported."""
        if variables != self._variables:
            self.reset()
            self._variables = variables
        if modules not in self._links:
            ours, theirs = socket.socketpair()
            with theirs:
                if modules:
                    self.get(variables, modules[:-1]).send([theirs.fileno()], preload=modules[-1])
                else:
                    os.set_inheritable(theirs.fileno(), True)
                    argv = [sys.executable, BOOT, "launcher", str(theirs.fileno())]
                    os.spawnve(os.P_NOWAIT, sys.executable, argv, dict(os.environ, **variables))
            link = Link(ours)
            link.receive(IMPORT_PATIENCE)
            self._links[modules] = link
            self.pids = set(processes.descendants())  # with any helper process that an import has started
        return self._links[modules]

    def reset(self) -> None:
        for link in self._links.values():
            link.socket.close()
        self._links.clear()
        self.pids.clear()
        processes.end_descendants()
