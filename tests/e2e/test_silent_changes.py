"""Values, as real releases compute them. The oldest start fastest, so they are used where they can be."""

import pytest

OLD = ("--torch", "1.0,1.6")


def changes(project, source, *options):
    project.write("script.py", source)
    finished = project.run("run", "script.py", "--json", "--backend", "local", *options)
    assert {cell["verdict"] for cell in finished.json["cells"]} == {"expected"}, finished.json["cells"]
    found = [change for change in finished.json["changes"] if change["kind"] != "warning"]
    return {(change["variable"], change["kind"]): (change["was"], change["now"]) for change in found}


def test_each_kind_of_change_is_reported_by_variable(project):
    source = """
        import numpy as np
        import torch

        halved = torch.tensor([10, 20, 30]) * 0.5
        mask = torch.ones(2) > 0
        kind = mask.dtype
        frames = torch.zeros(4, 2, 3).log_softmax(2)
        empty = torch.nn.functional.ctc_loss(frames, torch.tensor([[1, 2], [1, 1]]), (4, 4), (2, 0))
        new = int(halved[0] > 0)

        array = np.zeros(2 + new)
        tiny = 1e-9 * (1 + new)
        count = 10**9 + new
        report = {"scores": (0.5, f"loss {0.25 + new:.2f}")}
        layer = torch.nn.Linear(1, 1)
        layer.bias.data.fill_(new)
        layer.weight.grad = None if new else torch.zeros(1, 1)
        sparse = torch.sparse_coo_tensor([[new]], [1.0], (10**9,))
        one_element = torch.rand(1000, 1000).t()
        one_element[500, 7] += 0.5 * new
        swapped = torch.rand(100_000)
        swapped[[70_000, 70_001]] = swapped[[70_000 + new, 70_001 - new]]
        same = torch.tensor([float("nan"), float("inf"), 1.0] * 100)
    """
    found = changes(project, source, *OLD)
    assert found.pop(("one_element", "value"))[1].startswith("elements 500000–515624")
    assert found.pop(("swapped", "value"))[1].startswith("elements 68772–70334")
    assert found == {
        ("halved", "dtype"): ("int64", "float32"),
        ("halved", "value"): ("[0, 0, 0]", "[5, 10, 15]"),
        ("mask", "dtype"): ("uint8", "bool"),
        ("kind", "value"): ("torch.uint8", "torch.bool"),
        ("empty", "value"): ("-inf", "2.61882"),
        ("new", "value"): ("0", "1"),
        ("array", "shape"): ("[2]", "[3]"),
        ("tiny", "value"): ("1e-09", "2e-09"),
        ("count", "value"): ("1000000000", "1000000001"),
        ("report", "value"): ("['scores'][1] 'loss 0.25'", "['scores'][1] 'loss 1.25'"),
        ("layer.bias", "value"): ("[0]", "[1]"),
        ("layer.weight.grad", "value"): ("float32[1, 1] [0]", "None"),
        ("sparse", "value"): ("sparse_coo [1] at [0]", "sparse_coo [1] at [1]"),
    }


def test_what_says_nothing_about_torch_is_not_a_change(project):
    source = """
        import os, sys, tempfile, time
        began = time.time()
        import numpy as np
        import torch

        model = torch.nn.Sequential(torch.nn.Linear(20, 32), torch.nn.Tanh(), torch.nn.Linear(32, 2))
        x = torch.randn(64, 20)
        optimizer = torch.optim.SGD(model.parameters(), lr=0.1, momentum=0.9)
        losses = []
        for step in range(48):
            optimizer.zero_grad()
            loss = torch.nn.functional.cross_entropy(model(x), (x[:, 0] > 0).long())
            loss.backward()
            optimizer.step()
            losses.append(loss.item())
        residue = (x.sum(0) - x.double().sum(0).float()).abs().max()
        total = torch.linspace(0, 1, 100_000).sum()

        garbage, more, indices, array = torch.empty(5), torch.empty(5000), torch.empty(9).long(), np.empty(4)
        if torch.__version__.startswith("1.6"):
            time.sleep(1)
        seconds = int(time.time() - began)
        summary = {"took": round(time.time() - began), "steps": step, "torch": torch.__version__}
        banner = f"torch {torch.__version__} from {torch.__file__} on {sys.version}: {object()}, loss {loss.item()}"
        major, minor = map(int, torch.__version__.split(".")[:2])
        parts, search, folder = torch.__version__.split("."), sys.path, tempfile.mkdtemp()
        address, token, draw = x.data_ptr(), os.urandom(8).hex(), 100 + os.urandom(1)[0] * os.urandom(1)[0]
    """
    assert changes(project, source, *OLD) == {}


def test_newer_kinds_of_tensor_are_read(project):
    project.write(
        "script.py",
        """
        import torch

        brain = torch.full((100,), 1.5, dtype=torch.bfloat16)
        wave = torch.tensor([1 + 2j]).conj()
        ghost = torch.empty(10**6, 10**6, device="meta")
        rows = torch.eye(2).to_sparse_csr()
        quantized = torch.quantize_per_tensor(torch.ones(2), 0.5, 0, torch.quint8)
        endless = torch.ones(1).expand(10**6, 10**6)
        """,
    )
    values = project.run("run", "script.py", "--torch", "1.13", "--backend", "local", "--json").cells()["script"][
        "values"
    ]
    assert {name: (value["dtype"], value["text"]) for name, value in values.items()} == {
        "brain": ("bfloat16", "[" + "1.5, " * 8 + "...]"),
        "wave": ("complex64", "[1-2j]"),
        "ghost": ("float32", "meta"),
        "rows": ("float32", "sparse_csr [1, 1] at [0, 1, 0, 1]"),
        "quantized": ("quint8", "[1, 1]"),
        "endless": ("float32", "[not read]"),
    }


@pytest.fixture
def cells(project):
    def run(scripts):
        for name, source in scripts.items():
            project.write(f"{name}.py", source)
        names = [f"{name}.py" for name in scripts]
        return project.run("run", *names, "--torch", "1.0", "--backend", "local", "--json").cells()

    return run


def test_capture_changes_no_outcome(cells, tmp_path):
    found = cells(
        {
            "traps": f"""
                import sys
                def trap(*arguments):
                    open({str(tmp_path / "sprung")!r}, "w").close()
                traps = dict.fromkeys(["__iter__", "__len__", "__repr__", "__str__", "__getattribute__", "items"], trap)
                traps["__class__"] = property(trap)
                things = [type("Trap", (base,), traps)() for base in (list, dict, str, object)]
                loop = []
                loop.append(loop)
                huge, odd = 10**5000, "\\udc80"
                import atexit
                atexit.register(lambda: print("torch" in sys.modules))
            """,
            "unreadable": """
                import mmap
                import numpy as np
                before = 1
                with open("data", "w+b") as file:
                    file.truncate(1 << 16)
                    gone = np.frombuffer(mmap.mmap(file.fileno(), 0))
                    file.truncate(0)
            """,
            "destructor": """
                import torch
                gain = torch.ones(1, requires_grad=True)
                table = torch.zeros(2)
                for i in range(150000):
                    table[i % 2] = gain[0]
            """,
        }
    )
    statuses = {name: cell["status"] for name, cell in found.items()}
    assert statuses == {"traps": "pass", "unreadable": "pass", "destructor": "crash"}
    assert found["traps"]["stdout"] == "False\n"
    assert {"things[3]", "things[2]", "odd"} & set(found["traps"]["values"]) == {"things[2]", "odd"}
    assert not (tmp_path / "sprung").exists()
    assert list(found["unreadable"]["values"]) == ["before"]
    assert found["destructor"]["values"]["table"]["text"] == "[1, 1]"


def test_a_large_tensor_is_read_without_a_copy(cells):
    source = """
        import resource, torch
        filled = torch.ones(4000, 4000).t()
        mapped = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (mapped + 32 * 2**20,) * 2)
    """
    found = cells({"large": source})
    assert (found["large"]["status"], found["large"]["values"]["filled"]["scale"]) == ("pass", 1)
