import pytest

from torchmatrix.plugin.remote import without_paths


@pytest.mark.parametrize(
    ("given", "sent"),
    [
        ("cases --torch 1.6", "--torch 1.6"),
        ("-v cases", "-v"),
        ("--rsyncdir cases cases", "--rsyncdir=cases"),
        ("cases -k cases --rsyncdir .", "-kcases --rsyncdir=."),
    ],
)
def test_no_word_that_is_sent_names_a_path(tmp_path, monkeypatch, given, sent):
    (tmp_path / "cases").mkdir()
    monkeypatch.chdir(tmp_path)
    assert without_paths(given.split(), ["cases"]) == sent.split()
