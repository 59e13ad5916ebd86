"""Letting xdist's remote workers take the same command line as local ones.

xdist fails on any argument that names an existing path, unless it is absolute and in a folder that `--rsyncdir`
copies. So paths in such a folder are made absolute. Others are taken off the command line and sent beside it, to be
found in the worker's own checkout.
"""

import dataclasses
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pytest

_KEY = "torchmatrix"


def prepare(config: pytest.Config) -> None:
    """On the controller, before any worker starts."""
    from execnet import XSpec

    specs = [XSpec(re.sub(r"^\d+\*", "", text)) for text in config.getoption("tx")]
    if any(spec.socket for spec in specs) and config.option.maxworkerrestart is None:
        config.option.maxworkerrestart = "0"  # xdist would connect to the dead server again, and crash itself
    if any(map(_is_remote, specs)):
        config.pluginmanager.register(_Courier(config))


def arrive(config: pytest.Config) -> None:
    """On a worker: go to its copy of the working directory, and collect what the controller was asked to."""
    if sent := getattr(config, "workerinput", {}).get(_KEY):
        folder, paths = sent
        os.chdir(folder)
        config.args = [os.path.abspath(path) for path in paths] or config.args


def without_paths(words: Sequence[str], paths: Sequence[str]) -> list[str]:
    """A command line less its `paths`, and with any option's value that names a path joined on to the option."""
    rest = list(words)

    def follows_option(index: int) -> bool:
        return index > 0 and rest[index - 1].startswith("-") and "=" not in rest[index - 1]

    for path in paths:
        if places := [index for index, word in enumerate(rest) if word == path]:
            del rest[min(places, key=follows_option)]
    for index in reversed(range(len(rest))):
        if follows_option(index) and os.path.exists(rest[index]):
            rest[index - 1] += ("=" if rest[index - 1].startswith("--") else "") + rest.pop(index)
    return rest


def _is_remote(spec: Any) -> bool:
    return bool(spec.chdir or not spec.popen)


class _Courier:
    def __init__(self, config: pytest.Config) -> None:
        called = config.invocation_params
        copied = [Path(root).resolve() for root in (*config.getoption("rsyncdir", []), *config.getini("rsyncdirs"))]
        paths = [Path(os.path.abspath(path)) for path in config.args]
        words = without_paths(list(map(str, called.args)), config.getoption("file_or_dir"))
        if all(any(map(path.is_relative_to, copied)) for path in paths):
            words, paths = [*map(str, paths), *words], []
        config.invocation_params = dataclasses.replace(called, args=tuple(words))
        self._paths = [os.path.relpath(path) for path in paths]
        holders = [root for root in copied if called.dir.is_relative_to(root)]
        self._folder = str(called.dir.relative_to(holders[0].parent)) if holders else "."

    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput[_KEY] = (self._folder if _is_remote(node.gateway.spec) else ".", self._paths)
