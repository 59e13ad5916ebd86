"""Installed, not cloned."""

import json
import subprocess
import sys

from uv import find_uv_bin

from conftest import ROOT


def test_the_wheel_runs_the_catalogue_and_explains_from_an_empty_folder(project, tmp_path):
    def run(*command, stdin=""):
        done = subprocess.run(command, cwd=project.path, input=stdin, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    uv, venv = find_uv_bin(), tmp_path / "venv"
    run(uv, "build", ROOT, "--out-dir", tmp_path, "--python", sys.executable)  # by way of the sdist
    run(uv, "venv", venv, "--python", sys.executable)
    run(uv, "pip", "install", "--python", venv, *tmp_path.glob("*.whl"))
    torchmatrix = venv / "bin/torchmatrix"

    results = json.loads(run(torchmatrix, "run", "expand-empty-selection", "--torch", "1.6", "--json"))
    error = next(cell["traceback"] for cell in results["cells"] if cell["case"].endswith("expand-fewer-dims"))
    assert (project.path / "reports/index.html").exists()
    matches = json.loads(run(torchmatrix, "explain", "-", "--json", stdin=error))["matches"]
    assert matches[0]["case"] == "expand-empty-selection/expand-fewer-dims"
