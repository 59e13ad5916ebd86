"""pytest as a user calls it in a project, and the small cases that the tests of the plugin and of shards share."""

import json
import os
import subprocess
import sys
import textwrap
from dataclasses import dataclass

OLD, NEW = "1.0.1-cu90", "1.6.0-cpu"
BOTH = ("--torch", "1.0.1,1.6.0")
LOCAL = "--torchmatrix=--backend local"
_RECORDED = '# recorded = ["1.0.1", "1.6.0"]\n'
_REFUSED = '# [[tool.torchmatrix.expect]]\n# torch = ">=1.6"\n# status = "error"\n# type = "RuntimeError"\n'


@dataclass
class Ran:
    code: int
    output: str

    @property
    def ids(self):
        """From `--collect-only -q`."""
        return [line for line in self.output.splitlines() if "::" in line and " " not in line]


def run_pytest(project, *arguments):
    variables = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
    done = subprocess.run(
        [sys.executable, "-P", "-m", "pytest", "-p", "no:hypothesispytest", *map(str, arguments)],
        cwd=project.path,
        env=variables | {"COLUMNS": "200"} | project.variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=900,
    )
    assert "INTERNALERROR" not in done.stdout, done.stdout
    return Ran(done.returncode, done.stdout)


def case(body, header=_RECORDED, dependencies='"torch"'):
    start = f"# /// script\n# dependencies = [{dependencies}]\n# [tool.torchmatrix]\n"
    return f"{start}{header}# ///\nimport torch\n{textwrap.dedent(body)}\n"


def write_division(project):
    """1.6 refuses to divide integers, and this case expects it to. Its name is that of a test module."""
    project.write("cases/test_division.py", case("torch.tensor([3]) / torch.tensor([2])", _RECORDED + _REFUSED))
    project.write("cases/test_division.fixed.py", "import torch\ntorch.tensor([3.0]) / 2\n")


def write_stale(project):
    """A case that expects an error on 1.6, and passes."""
    project.write("cases/stale.py", case("print('still here')", _RECORDED + _REFUSED))


def results_in(folder):
    return json.loads((folder / "results.json").read_text())


def findings(results):
    """All of some results that does not depend on where, when and how often their cells ran."""
    fields = "case", "environment", "device", "status", "verdict", "exception", "location", "stdout", "reason"
    cells = [[cell[field] for field in fields] for cell in results["cells"]]
    run = [results["run"][field] for field in ("selection", "complete", "settings", "options")]
    return run, results["cases"], results["environments"], cells, results["changes"]
