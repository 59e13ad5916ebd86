"""A cell's scratch folder: made anew for each cell, and kept out of what the cell reports."""

from __future__ import annotations

import json
import os
import re
import shutil
import sys
from typing import Any

from .layout import Layout

_PREFIX = re.compile(re.escape(sys.prefix) + r"(?=/lib)")


def prepare(layout: Layout, job: dict[str, Any]) -> None:
    remove(layout.root)
    os.makedirs(layout.home)
    os.makedirs(layout.temp)
    if job["view"]:
        shutil.copytree(job["view"], layout.work, symlinks=True)
    script = os.path.join(layout.work, job["name"])
    os.makedirs(os.path.dirname(script), exist_ok=True)
    remove(script)  # it may be a link to the user's own file
    with open(script, "wb") as file:
        file.write(job["source"].encode("latin-1"))
    with open(layout.job, "w") as job_file:
        json.dump(job, job_file)


def remove(path: str) -> None:
    """Remove a file or a folder, even where a script has taken away its permissions."""
    if os.path.isdir(path) and not os.path.islink(path):
        os.chmod(path, 0o700)
        for name in os.listdir(path):
            remove(os.path.join(path, name))
        os.rmdir(path)
    elif os.path.lexists(path):
        os.unlink(path)


def portable(value: Any, layout: Layout) -> Any:
    """The value without this run's paths in its text, so that cells compare equal across runs and backends."""
    if isinstance(value, dict):
        return {portable(key, layout): portable(item, layout) for key, item in value.items()}
    if isinstance(value, list):
        return [portable(item, layout) for item in value]
    if not isinstance(value, str):
        return value
    text = value.replace(layout.work + os.sep, "").replace(layout.work, ".").replace(layout.root, "<scratch>")
    return _PREFIX.sub("<env>", text).encode("utf-8", "replace").decode()
