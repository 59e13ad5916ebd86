import gzip
import json

import pytest

import made_up
from torchmatrix.errors import InputError
from torchmatrix.results import storage

RESULTS = made_up.results({"masks/café": ".eE?", "rnn/state": "-wc."})
TEXT = storage.encode(RESULTS).decode()


@pytest.mark.parametrize(
    "saved",
    [
        TEXT.encode(),
        TEXT.encode("utf-8-sig"),
        TEXT.replace("\n", "\r\n").encode("utf-16"),
        TEXT.encode("utf-16-le"),
        storage.compress(RESULTS),
    ],
    ids=["plain", "bom", "powershell", "utf-16 without a bom", "gzip"],
)
def test_results_come_back_however_they_were_saved(tmp_path, saved):
    (tmp_path / "results.json").write_bytes(saved)
    assert storage.load(tmp_path / "results.json") == storage.load(tmp_path) == RESULTS


def edited(edit):
    document = json.loads(TEXT)
    edit(document)
    return json.dumps(document).encode()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is damaged, or is not a results file"),
        (TEXT.encode()[:500], "is damaged"),
        (storage.compress(RESULTS)[:-20], "is damaged"),
        (b"\x1f\x8b not gzip", "is damaged"),
        (b"[1, 2]", "not a results file"),
        (b'{"format": 1, "x": ' + b"[" * 100_000, "is damaged"),
        (b'{"format": 2, "run": "another shape"}', "format 2, .* Upgrade"),
        (edited(lambda results: results["cases"].pop()), "result for rnn/state"),
        (edited(lambda results: results["environments"].pop()), "on 2.6.0-cpu, but does not list"),
        (edited(lambda results: results["cells"].append(results["cells"][0])), "twice"),
        (edited(lambda results: results["cells"][0].update(torch="two")), "Invalid version"),
        (edited(lambda results: results["cells"][0].update(status="fine")), r"cells\[0\].status"),
        (edited(lambda results: results["run"].update(started="yesterday")), "yesterday"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_trusted_is_refused_with_the_cause(tmp_path, content, message):
    (tmp_path / "bad.json").write_bytes(content)
    with pytest.raises(InputError, match=message):
        storage.load(tmp_path / "bad.json")


def test_a_field_from_a_later_version_is_ignored(tmp_path):
    (tmp_path / "results.json").write_bytes(edited(lambda results: results["cells"][0].update(colour="blue")))
    assert storage.load(tmp_path) == RESULTS


def test_the_limit_holds_for_what_a_small_file_unpacks_to(tmp_path, monkeypatch):
    monkeypatch.setattr(storage, "LIMIT", 4096)
    (tmp_path / "big.json.gz").write_bytes(gzip.compress(b" " * 5000))
    with pytest.raises(InputError, match="unpacks to over 4 KB"):
        storage.load(tmp_path / "big.json.gz")
