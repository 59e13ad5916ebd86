"""Handing xdist's workers whole environments, so that each is built and warmed up on only one."""

import pytest
from xdist.remote import Producer
from xdist.scheduler import LoadScopeScheduling

from torchmatrix.plugin.items import environment_of


class ByEnvironment(LoadScopeScheduling):
    def _split_scope(self, nodeid: str) -> str:
        return environment_of(nodeid) or nodeid


class Distribution:
    def pytest_xdist_make_scheduler(self, config: pytest.Config, log: Producer) -> ByEnvironment | None:
        """In place of xdist's default alone: another --dist is the user's choice."""
        return ByEnvironment(config, log) if config.getoption("dist") == "load" else None
