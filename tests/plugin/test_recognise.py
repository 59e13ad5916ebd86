import pytest

from torchmatrix.plugin.recognise import is_case_file
from under_pytest import case


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_case_and_its_workaround_are_known_however_it_was_saved(tmp_path, encoding, newline):
    (tmp_path / "test_a.py").write_text('"""Café."""\n' + case("not even ( python"), encoding, newline=newline)
    assert is_case_file(tmp_path / "test_a.py") and is_case_file(tmp_path / "test_a.fixed.py")


@pytest.mark.parametrize(
    "text", ["", f'TEXT = """\n{case("")}"""', "# Reads [tool.torchmatrix].", "'''tool.torchmatrix"]
)
def test_a_mention_of_the_header_makes_no_case(tmp_path, text):
    (tmp_path / "test_a.py").write_text(text)
    assert not is_case_file(tmp_path / "test_a.py")
