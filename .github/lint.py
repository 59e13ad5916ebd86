"""Run actionlint on the workflows. If it is not on the PATH, it is first installed from conda-forge into .nox/."""

import shutil
import subprocess
import sys
from pathlib import Path

from torchmatrix.config import load_settings
from torchmatrix.environment import conda
from torchmatrix.environment.model import this_platform

HOME = Path(".nox/actionlint").absolute()


def installed() -> Path:
    program = HOME / "env/bin/actionlint"
    if not program.exists():
        mirrors = load_settings().mirrors
        packages = conda.solve(["actionlint 1.7.*"], this_platform(), mirrors, HOME / "repodata")
        conda.install(packages, HOME / "env", mirrors, HOME / "packages", downloaded=lambda done: None, hold=())
    return program


workflows = sorted(Path(".github/workflows").glob("*.yml"))
sys.exit(subprocess.run([shutil.which("actionlint") or installed(), *workflows]).returncode)
