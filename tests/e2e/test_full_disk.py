"""A disk that really fills up: a small tmpfs, in a mount namespace of the test's own."""

import json
import subprocess

from namespace import in_namespace

HEADER = '# /// script\n# [tool.torchmatrix]\n# recorded = ["1.6.0"]\n# ///\n'


def test_a_store_with_no_room_is_refused_before_any_download(project, tmp_path):
    (tmp_path / "store").mkdir()
    project.variables["TORCHMATRIX_HOME"] = str(tmp_path / "store")
    project.write("a.py", "")
    mount = f"mount -t tmpfs -o size=8m none {tmp_path}/store"
    done = in_namespace(project, mount, "run", "a.py", "--torch", "1.6", "--backend", "local")
    assert done.returncode == 3
    assert "Building 1 environment takes about" in done.stderr
    assert "run `torchmatrix envs prune`" in done.stderr


def test_a_cache_that_cannot_grow_costs_no_result(project, own_store):
    cells = own_store("1.6.0-cpu").cells
    cells.mkdir()
    project.write("cases/a.py", HEADER)
    fill = f"mount -t tmpfs -o size=4k none {cells} && head -c 4096 /dev/zero > {cells}/full"
    done = in_namespace(project, fill, "run", "--torch", "1.6", "--backend", "local", "--json")
    assert (done.returncode, json.loads(done.stdout)["cells"][0]["status"]) == (0, "pass")


def test_reports_that_do_not_fit_lose_neither_the_answer_nor_the_history(project, tmp_path):
    project.write("cases/a.py", HEADER)
    arguments = ["run", "--torch", "1.6", "--backend", "local", "--json"]
    assert project.run(*arguments).code == 0
    (project.path / "reports").rename(tmp_path / "before")
    fill = (
        f"mkdir reports && mount -t tmpfs -o size=1m none reports && cp -r {tmp_path}/before/. reports"
        f" && ! cat /dev/zero > reports/full 2>&- && trap 'rm reports/full; cp -r reports {tmp_path}/after' EXIT"
    )
    done = in_namespace(project, fill, *arguments)
    assert (done.returncode, json.loads(done.stdout)["cells"][0]["status"]) == (3, "pass")
    assert "No space left on device. Free some space, or choose another --out" in done.stderr
    assert subprocess.run(["diff", "-r", tmp_path / "before", tmp_path / "after"]).returncode == 0
