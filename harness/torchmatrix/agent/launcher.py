"""A launcher is the parent of cells. It only imports and forks: after one torch operation, its forks could hang."""

from __future__ import annotations

import gc
import importlib
import os
import socket
import sys
from typing import Any, NoReturn

from . import cell
from .layout import BOOT
from .link import Link


def main(descriptor: str) -> NoReturn:
    link = Link(socket.socket(fileno=int(descriptor)))
    link.send(pid=os.getpid())
    while True:
        try:
            order = link.receive()
        except OSError:
            os._exit(0)
        child = os.fork()
        if child:
            for passed in order["descriptors"]:
                os.close(passed)
            if "preload" not in order:
                link.send(status=os.waitpid(child, 0)[1])
        elif "preload" in order:
            link.socket.close()
            link = Link(socket.socket(fileno=order["descriptors"][0]))
            _preload(order["preload"])
            link.send(pid=os.getpid())
        else:
            _become_cell(link, order)


def _preload(module: str) -> None:
    gc.disable()  # an import makes little garbage, and collecting takes a fifth of its time
    importlib.import_module(module)
    gc.freeze()  # so that a fork's collections neither walk nor copy these objects
    gc.enable()


def _become_cell(link: Link, order: dict[str, Any]) -> NoReturn:
    os.setsid()
    link.send(pid=os.getpid())
    link.socket.close()
    for stream, pipe in enumerate(order["descriptors"], 1):
        os.dup2(pipe, stream)
        os.close(pipe)
    if order["fresh"]:
        os.chdir(order["work"])
        os.execv(sys.executable, [sys.executable, BOOT, "cell", order["root"]])
    cell.run_forked(order["root"])
