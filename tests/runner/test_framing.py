import itertools

from hypothesis import given
from hypothesis import strategies as st

from torchmatrix.runner.framing import Lines


class Pieces:
    def __init__(self, chunks):
        self._chunks = iter(chunks)

    def read(self, timeout):
        return next(self._chunks, None)


@given(st.lists(st.binary().map(lambda line: line.replace(b"\n", b""))), st.lists(st.integers(0, 200)), st.binary())
def test_lines_come_back_whole_however_they_were_cut_and_whatever_is_on_stderr(lines, cuts, noise):
    data = b"".join(line + b"\n" for line in lines) + b"a last line that was cut off"
    edges = [0, *sorted(cuts), max([len(data), *cuts])]
    pieces = [data[start:end] for start, end in itertools.pairwise(edges)]
    reader = Lines(Pieces(chunk for piece in pieces for chunk in [("stdout", piece), ("stderr", noise)]))
    assert list(iter(lambda: reader.next(1), None)) == lines
