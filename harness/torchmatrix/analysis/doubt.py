"""Which cells deserve a second run, and what to make of it."""

import itertools
from collections.abc import Sequence

import msgspec

from torchmatrix.analysis.changes import differences
from torchmatrix.analysis.ranges import ranges
from torchmatrix.analysis.signature import agree
from torchmatrix.grid import Cell
from torchmatrix.outcome import Outcome


def doubtful(series: Sequence[Cell], *, recorded: bool) -> list[Cell]:
    """The cells, of one case on one device, at the edges of each failure or change that no recording vouches for.

    `recorded` is false for a script with no header: that a cell of it passes is no news, but vouches for no value.
    """
    tested = [cell for cell in series if cell.tested]
    edges = []
    for run in ranges(tested):
        news = [cell for cell in run if cell.verdict == "unexpected" or (cell.failed and cell.verdict == "unrecorded")]
        edges += news[:1] + news[-1:]
    for before, after in itertools.pairwise(tested):
        vouched = recorded and before.verdict == after.verdict == "expected"
        if not vouched and any(found.kind not in ("message", "warning") for found in differences(before, after)):
            edges += [before, after]
    return list({cell.environment: cell for cell in edges}.values())


def reconcile(first: Cell, again: Cell) -> Cell:
    """The cell after a second run: flaky if the two disagree beyond what the case allows."""
    if not again.tested:
        return first
    if agree(first, again) or first.verdict == again.verdict == "expected":
        return msgspec.structs.replace(first, runs=first.runs + 1)
    other = Outcome(**{name: getattr(again, name) for name in Outcome.__struct_fields__})
    return msgspec.structs.replace(first, runs=first.runs + 1, verdict="flaky", repeats=(*first.repeats, other))
