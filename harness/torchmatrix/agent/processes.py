"""The supervisor's descendants: finding, weighing and ending them."""

from __future__ import annotations

import contextlib
import ctypes
import os
import signal
import sys
import time
from typing import Collection

_PR_SET_CHILD_SUBREAPER = 36
_PARENT, _STARTED = 1, 19  # among the fields of /proc/PID/stat that follow the name
_elders: set[tuple[str, int]] = set()  # a number may be used again, but then with another inode


def adopt_orphans() -> None:
    """Make sure that a daemonised process stays our descendant, and so can be found."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def descendants(sparing: Collection[int] = ()) -> list[int]:
    """Empty where there is no /proc."""
    table = None if os.path.exists(f"/proc/self/task/{os.getpid()}/children") else _children_table()
    found = [os.getpid()]
    for pid in found:
        found += _children(pid) if table is None else table.get(pid, [])
    return [pid for pid in found[1:] if pid not in sparing]


def end_descendants(sparing: Collection[int] = ()) -> None:
    """Kill and reap them, again and again, since one may fork as we go."""
    deadline = time.monotonic() + 10
    while True:
        victims = descendants(sparing)
        if not victims or time.monotonic() > deadline:
            return
        for pid in victims:
            with contextlib.suppress(OSError):
                os.kill(pid, signal.SIGKILL)
                os.waitpid(pid, os.WNOHANG)
        time.sleep(0.002)


def exceeds_memory(pids: Collection[int], limit: int) -> bool:
    """The quick sum counts the pages that forks share many times over, so it is checked by a slow, fair one."""
    if sum(_kilobytes(pid, "status", ("RssAnon:", "RssShmem:")) for pid in pids) * 1024 <= limit:
        return False
    fair = sum(_kilobytes(pid, "smaps_rollup", ("Pss_Anon:", "Pss_Shmem:")) for pid in pids)
    return not fair or fair * 1024 > limit


def oom_kills() -> int:
    """How many processes the kernel has killed for memory in the cgroup at the root of our view: a container's own."""
    counters = _read("/sys/fs/cgroup/memory.events") or _read("/sys/fs/cgroup/memory/memory.oom_control")
    return sum(int(line.split()[1]) for line in counters.splitlines() if line.startswith("oom_kill "))


def _children(pid: int) -> list[int]:
    try:
        threads = os.listdir(f"/proc/{pid}/task")
    except OSError:
        return []
    return [int(child) for thread in threads for child in _read(f"/proc/{pid}/task/{thread}/children").split()]


def _children_table() -> dict[int, list[int]]:
    """Reading all of /proc would cost more than a cell, so a process that is older than we are is read only once."""
    table: dict[int, list[int]] = {}
    born = int((_status("self") or ["0"] * 20)[_STARTED])
    for entry in os.scandir("/proc") if born else ():
        if entry.name.isdigit() and (entry.name, entry.inode()) not in _elders:
            fields = _status(entry.name)
            if fields and int(fields[_STARTED]) < born:
                _elders.add((entry.name, entry.inode()))
            elif fields:
                table.setdefault(int(fields[_PARENT]), []).append(int(entry.name))
    return table


def _status(process: str) -> list[str]:
    return _read(f"/proc/{process}/stat").rpartition(")")[2].split()


def _kilobytes(pid: int, file: str, fields: tuple[str, ...]) -> int:
    return sum(int(line.split()[1]) for line in _read(f"/proc/{pid}/{file}").splitlines() if line.startswith(fields))


def _read(path: str) -> str:
    try:
        with open(path, errors="replace") as file:
            return file.read()
    except OSError:
        return ""
