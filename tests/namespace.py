"""Running torchmatrix among mounts that nothing else on the machine sees."""

import os
import subprocess
import sys

import pytest


def in_namespace(project, setup, *arguments):
    """`setup` is a line of shell, which may mount things."""
    hide = ["unshare", "--mount", *([] if os.getuid() == 0 else ["--map-root-user"])]
    if subprocess.run([*hide, "true"], capture_output=True).returncode:
        pytest.skip("needs mount namespaces")
    command = [*hide, "sh", "-c", f'{setup} && "$@"', "sh", sys.executable, "-P", "-m", "torchmatrix", *arguments]
    return subprocess.run(command, cwd=project.path, env=os.environ | project.variables, capture_output=True, text=True)
