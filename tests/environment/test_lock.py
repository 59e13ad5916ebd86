import pytest

from torchmatrix import files
from torchmatrix.config import Settings
from torchmatrix.engine.targets import registry_for
from torchmatrix.environment.lock import read_lock, write_lock
from torchmatrix.environment.store import Store
from torchmatrix.errors import UnavailableError

LOCKS = files.bundled("envs") / "linux-64"


def test_every_pinned_environment_has_a_current_lock_that_pins_its_torch(tmp_path):
    registry = registry_for(Settings(), Store(tmp_path))
    for environment in registry.pinned:
        lock = registry.stored_lock(environment)
        assert lock, f"run `nox -s lock` for {environment.named()}"
        assert (lock.pins.get("torch") or lock.pins["pytorch"]).split()[0] == environment.torch
        assert lock.pins["python"].startswith(f"{environment.python}.")
    assert len(list(LOCKS.iterdir())) == len(registry.pinned) + 1  # and the base image's


def test_locks_hold_no_address_and_are_as_the_command_writes_them(tmp_path):
    for path in LOCKS.iterdir():
        assert "://" not in path.read_text()
        write_lock(tmp_path / "lock.toml", read_lock(path))
        assert (tmp_path / "lock.toml").read_text() == path.read_text()


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[: len(text) // 2], "damaged"),
        (lambda text: text[: text.index("conda = [")], "lists no packages"),
        (lambda text: text.replace('sha256 = "', 'sha256 = "x', 1), "damaged"),
        (lambda text: text.replace("format = 1", "format = 2"), "newer torchmatrix"),
    ],
)
def test_a_lock_that_cannot_be_trusted_is_refused(tmp_path, damage, message):
    path = tmp_path / "lock.toml"
    path.write_text(damage((LOCKS / "1.6.0-cpu.toml").read_text()))
    with pytest.raises(UnavailableError, match=message):
        read_lock(path)
