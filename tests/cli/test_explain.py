import json
import subprocess
import sys

import pytest

from small_catalogue import MASK, SOURCES, traceback

FAILURE = traceback(f"RuntimeError: {MASK}", "scores.masked_fill(mask, -1e9)")


@pytest.fixture
def explain(tmp_path):
    def run(*arguments, stdin=""):
        command = [sys.executable, "-c", "from torchmatrix.cli import main; main()", "explain", *arguments]
        environment = {"TORCHMATRIX_HOME": str(tmp_path / "store"), "PYTHONUTF8": "1"}
        return subprocess.run(command, cwd=tmp_path, env=environment, input=stdin, capture_output=True, text=True)

    return run


def test_a_powershell_log_is_explained_from_an_empty_folder_and_nothing_is_written(explain, tmp_path):
    (tmp_path / "log.txt").write_text(FAILURE, encoding="utf-16", newline="\r\n")
    done = explain("log.txt")
    assert (done.returncode, done.stderr) == (0, "")
    assert "indexing/masked-fill-uint8-mask, high confidence" in done.stdout
    assert [path.name for path in tmp_path.iterdir()] == ["log.txt"]


def test_json_lists_a_project_s_own_case(explain, tmp_path):
    (tmp_path / "cases").mkdir()
    (tmp_path / "cases/ours.py").write_text(SOURCES["masks/uint8"])
    done = explain("-", "--json", stdin=traceback("RuntimeError: mask tensor must have dtype bool on this device"))
    ours = {"case": "ours", "sources": ["https://example.org/masks"], "confidence": "high"}
    assert (done.returncode, json.loads(done.stdout)) == (0, {"matches": [ours]})


def test_no_match_is_exit_code_1(explain):
    done = explain("-", "--json", stdin=traceback("KeyError: 'loss'"))
    assert (done.returncode, json.loads(done.stdout)) == (1, {"matches": []})


@pytest.mark.parametrize(("file", "message"), [("-", "is empty"), ("gone.txt", "No such file"), (".", "a directory")])
def test_bad_input_is_one_message_and_exit_code_2(explain, file, message):
    done = explain(file)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert message in done.stderr
