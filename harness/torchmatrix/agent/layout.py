"""The files through which the supervisor and a cell talk. A script can't garble them by closing or flooding a stream."""

from __future__ import annotations

import json
import os
from typing import Any

BOOT = os.path.join(os.path.dirname(os.path.abspath(__file__)), "boot.py")


class Layout:
    def __init__(self, root: str) -> None:
        self.root = root
        self.work = os.path.join(root, "work")
        self.home = os.path.join(root, "home")
        self.temp = os.path.join(root, "tmp")
        self.job = os.path.join(root, "job.json")
        self.stack = os.path.join(root, "stack.txt")
        self._report = os.path.join(root, "report.jsonl")

    def report(self, **facts: Any) -> None:
        """Add facts about the running cell. Each is on disk at once, so a later crash loses none."""
        descriptor = os.open(self._report, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
        try:
            os.write(descriptor, json.dumps(facts).encode() + b"\n")
        finally:
            os.close(descriptor)

    def reported(self) -> dict[str, Any]:
        """All the facts so far. Lists add up; of anything else, the last counts."""
        facts: dict[str, Any] = {}
        try:
            with open(self._report, "rb") as file:
                for line in file:
                    for key, value in json.loads(line).items():
                        facts[key] = facts.get(key, []) + value if isinstance(value, list) else value
        except (OSError, ValueError):
            pass  # no report yet, or a last line that a kill cut short
        return facts
