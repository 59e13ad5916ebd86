"""Scripts that misbehave cost one cell, get the right status, and leave nothing behind."""

import os
import socket
import tempfile
import uuid
from pathlib import Path

import pytest

# Each with the status that it must get. MARK is replaced by a word by which leftover processes can be found.
SCRIPTS = {
    "segfault": ("crash", "import ctypes\nprint('before')\nctypes.string_at(0)"),
    "abort": ("crash", "import os\nos.abort()"),
    "crash-in-destructor": (
        "crash",
        "import os\nclass A:\n    def __del__(self, die=os.abort):\n        die()\na = A()",
    ),
    "crash-at-exit": ("crash", "import atexit, os\natexit.register(os.abort)"),
    "crash-after-exception": ("crash", "import atexit, os\natexit.register(os.abort)\nraise KeyError('first')"),
    "hard-exit-0": ("pass", "import os\nos._exit(0)"),
    "hard-exit-4": ("error", "import os\nos._exit(4)"),
    "exit-0": ("pass", "import sys\nsys.exit(0)"),
    "exit-3": ("error", "import sys\nsys.exit(3)"),
    "endless": (
        "timeout",
        "import signal, time\nsignal.signal(signal.SIGTERM, signal.SIG_IGN)\nwhile True:\n    time.sleep(0.01)",
    ),
    "daemon": (
        "pass",
        "import os, sys\nif not os.fork():\n    os.setsid()\n    if not os.fork():\n"
        "        os.execv('/bin/sh', ['sh', '-c', 'sleep 300; : MARK'])\n    os._exit(0)",
    ),
    "many-children": (
        "pass",
        "import subprocess\n[subprocess.Popen('sleep 300; : MARK', shell=True) for _ in range(50)]",
    ),
    "loader-workers": (
        "pass",
        "import torch\ndata = [torch.ones(1000, 1000)] * 40\n"
        "assert len(list(torch.utils.data.DataLoader(data, batch_size=20, num_workers=2))) == 2",
    ),
    "memory": ("oom", "kept = []\nwhile True:\n    kept.append(b'x' * 10_000_000)"),
    "flood": ("pass", "import os\nfor _ in range(1024):\n    os.write(1, b'x' * 2**20)\nprint('end')"),
    "not-utf-8": ("error", "import os\nos.write(1, b'\\xff\\xfe')\nraise ValueError('\\udcff')"),
    "closed-streams": (
        "error",
        "import os, sys\nsys.stdout = sys.stderr = None\nos.closerange(0, 256)\nraise KeyError('seen')",
    ),
    "forged-reply": ("wrong", 'print(\'{"started": true, "exit_code": 0}\')\nassert False'),
    "reads-stdin": ("error", "input()"),
    "kills-parent": ("pass", "import os, time\nos.kill(os.getppid(), 9)\ntime.sleep(0.1)"),
    "kills-group": ("crash", "import os\nos.killpg(0, 9)"),
    "locks-folder": ("pass", "import os\nos.makedirs('a/b')\nos.chmod('a', 0)\nos.chdir('/')"),
    "patches-torch": ("pass", "import torch\ntorch.ones = None\nopen('left.txt', 'w')"),
    "unprintable": ("error", "class E(Exception):\n    def __str__(self):\n        raise self\nraise E()"),
    "torch-asserts": ("error", "import torch\ntorch.nn.Embedding(2, 2, padding_idx=5)"),
    "testing-helper": ("wrong", "import numpy\nnumpy.testing.assert_equal(1, 2)"),
    "z-unharmed": ("pass", "import os, torch\ntorch.ones(1)\nassert os.listdir() == ['z-unharmed.py']"),
}


def as_case(status, code, isolation):
    timeout = 1 if status == "timeout" else 100
    header = f'recorded = ["1.6.0"]\nisolation = "{isolation}"\ntimeout = {timeout}\n'
    header += f'[[tool.torchmatrix.expect]]\nstatus = "{status}"'
    return (
        "".join(f"# {line}\n" for line in f"/// script\n[tool.torchmatrix]\n{header}\n///".splitlines()) + code + "\n"
    )


def processes_marked(mark):
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            found += [path.parent.name] * (mark.encode() in path.read_bytes())
        except OSError:
            continue
    return found


@pytest.mark.parametrize("isolation", ["fork", "fresh"])
def test_each_costs_one_cell_and_gets_the_right_status(project, backend, isolation):
    mark = uuid.uuid4().hex
    for name, (status, code) in SCRIPTS.items():
        project.write(f"cases/{name}.py", as_case(status, code.replace("MARK", mark), isolation))
    with tempfile.TemporaryDirectory(dir="/tmp") as temp:
        project.variables["TMPDIR"] = temp
        run = project.run(
            "run", "--torch", "1.6", "--backend", backend, "--memory", "1G", "-j1", "--no-cache", "--json"
        )
        assert os.listdir(temp) == []
    cells = run.cells()
    assert {name: cell["status"] for name, cell in cells.items()} == {name: row[0] for name, row in SCRIPTS.items()}
    assert {cell["isolation"] for cell in cells.values()} == {isolation}
    assert run.code == 0
    assert processes_marked(mark) == []

    segfault = cells["segfault"]
    assert (segfault["signal"], segfault["stdout"], segfault["location"]["code"]) == (
        "SIGSEGV",
        "before\n",
        "ctypes.string_at(0)",
    )
    assert "string_at" in segfault["traceback"]
    assert cells["crash-after-exception"]["exception"]["type"] == "KeyError"
    assert (cells["exit-3"]["exit_code"], cells["hard-exit-4"]["exit_code"]) == (3, 4)
    assert cells["endless"]["location"]["code"] == "time.sleep(0.01)"
    assert len(cells["flood"]["stdout"]) < 20_000
    assert cells["flood"]["stdout"].endswith("xend\n")
    assert cells["closed-streams"]["exception"] == {"type": "KeyError", "message": "'seen'"}
    assert cells["reads-stdin"]["exception"]["type"] == "EOFError"
    assert cells["torch-asserts"]["exception"]["type"] == "AssertionError"


@pytest.mark.parametrize("ending", ["pass", "os.abort()"])
def test_openmp_leaves_nothing_in_shared_memory(project, ending):
    code = f"""
import glob, os, torch
for pid in os.getpid(), os.getppid():
    print(*glob.glob(f"/dev/shm/__KMP_REGISTERED_LIB_{{pid}}_*"))
{ending}"""
    project.write(
        "cases/a.py", as_case("pass" if ending == "pass" else "crash", code, "fork").replace("1.6.0", "2.6.0")
    )
    cell = project.run("run", "--torch", "2.6", "--backend", "local", "--no-cache", "--json").cells()["a"]
    assert [os.path.exists(path) for path in cell["stdout"].split()] == [False, False]


def test_a_container_is_cut_off_from_the_host(project, docker, tmp_path):
    outside = tmp_path / "outside"
    outside.mkdir(mode=0o777)
    project.variables["A_SECRET"] = "hidden"
    with socket.create_server(("127.0.0.1", 0)) as server:
        project.write(
            "look.py",
            f"""
            import ctypes.util, os, socket, subprocess, sys

            def refused(action, *arguments):
                try:
                    action(*arguments)
                except OSError:
                    return True

            assert refused(socket.create_connection, {server.getsockname()}, 5)
            assert os.listdir("/sys/class/net") == ["lo"]
            for folder in ["/", "/usr", sys.prefix, "{project.path}", "{outside}"]:
                assert refused(open, folder + "/written", "w"), folder
            assert "A_SECRET" not in os.environ
            assert os.getuid() != 0
            assert "CapBnd:\\t0000000000000000" in open("/proc/self/status").read()
            assert "init" in open("/proc/1/cmdline").read()
            assert subprocess.check_output("echo a shell | sed s/a/the/", shell=True) == b"the shell\\n"
            assert ctypes.util.find_library("m")
            """,
        )
        # The absolute path among the arguments is mounted, but read-only.
        run = project.run("run", "look.py", "--torch", "1.6", "--backend", "docker", "--json", "--", outside)
    assert run.cells()["look"]["status"] == "pass", run.cells()["look"]["traceback"]
    assert list(outside.iterdir()) == []


def test_a_full_scratch_folder_is_our_failure_and_not_the_scripts(project, docker):
    project.write("fill.py", "with open('big', 'wb') as file:\n    while True:\n        file.write(b'x' * 2**20)\n")
    run = project.run("run", "fill.py", "--torch", "1.6", "--backend", "docker", "--memory", "200M", "--json")
    assert (run.code, run.cells()["fill"]["reason"]) == (3, "disk-full")
