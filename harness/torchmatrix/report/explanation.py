"""The answer of `explain`, for the terminal."""

import difflib
from collections.abc import Iterator, Sequence

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from torchmatrix.analysis.affected import Span, nearest_working, spans
from torchmatrix.analysis.matching import Explanation, Match
from torchmatrix.analysis.signature import readable
from torchmatrix.analysis.tracebacks import ParsedError
from torchmatrix.case.header import find_block
from torchmatrix.case.model import Case
from torchmatrix.units import count

_IN_FULL, _LISTED = 3, 5
_LONGEST_ERROR = 240
_CONFIDENCE = {"high": "bold green", "medium": "bold yellow", "low": "bold red"}
_DIFF = {"+": "green", "-": "red"}
_STATUS = {"pass": "passes", "wrong": "silently wrong", "crash": "crashes", "timeout": "hangs", "oom": "out of memory"}


def render(explanation: Explanation, catalogue: Sequence[Case]) -> RenderableType:
    """The best match of each error in full, and a line for each of the rest."""
    if not explanation.matches:
        return Group(*_nothing(explanation.errors))
    workarounds = {case.fixes.id: case for case in catalogue if case.fixes}
    leaders: dict[ParsedError, Match] = {}
    for match in explanation.matches:
        if match.confidence != "low" or not leaders:
            leaders.setdefault(match.error, match)
    in_full = list(leaders.values())[:_IN_FULL]
    parts: list[RenderableType] = []
    for match in in_full:
        parts += [*_heading(match), _facts(match, explanation.release, workarounds.get(match.case.id)), Text()]
    parts += _others([match for match in explanation.matches if match not in in_full])
    return Group(*parts) if isinstance(parts[-1], Table) else Group(*parts[:-1])


def _nothing(errors: Sequence[ParsedError]) -> Iterator[Text]:
    yield Text("No known failure matches.", "bold")
    if not errors:
        yield Text("The text holds no error. Include the whole traceback, down to the line that names the exception.")
        return
    yield Text(
        f"The error: {_quoted(errors[-1])}"
        if len(errors) == 1
        else f"The last of {len(errors)} errors: {_quoted(errors[-1])}"
    )
    if errors[-1].crash and not any(error.frames for error in errors if error.crash):
        yield Text("A crash is known only by its stack. Run again with `python -X faulthandler`, and pass that output.")
    else:
        yield Text("To see whether it depends on the release, run your script on several: torchmatrix run SCRIPT")


def _quoted(error: ParsedError) -> str:
    first_line = readable(error.exception.message.partition("\n")[0])
    line = ": ".join(filter(None, [error.exception.type, "".join(filter(str.isprintable, first_line))]))
    return line if len(line) <= _LONGEST_ERROR else f"{line[:_LONGEST_ERROR]}…"


def _heading(match: Match) -> Iterator[Text]:
    yield Text(_title(match.case), "bold")
    yield Text.assemble(match.case.id, ", ", (f"{match.confidence} confidence", _CONFIDENCE[match.confidence]), "\n")


def _facts(match: Match, release: str | None, workaround: Case | None) -> Table:
    header = match.case.header
    assert header
    error = match.error
    rows: list[tuple[str, str | Text | None]] = [
        ("Your error", _quoted(error) if error.exception.type or error.frames or error.crash else None),
        ("For", _sentence(match.reasons)),
        ("Against", _sentence(match.doubts)),
        ("Cause", header.cause),
        ("Releases", _history(match)),
        ("Works on", _works_on(match, release)),
        ("Fix", header.fix),
        ("", _diff(match.case, workaround) if workaround else None),
        ("Source", "\n".join(header.sources)),
    ]
    table = _grid()
    for label, value in rows:
        if value:
            table.add_row(label, Text(value) if isinstance(value, str) else value)
    return table


def _others(matches: Sequence[Match]) -> list[RenderableType]:
    if not matches:
        return []
    table = _grid()
    for match in matches[:_LISTED]:
        table.add_row(match.confidence, Text(f"{match.case.id}: {_title(match.case)}"))
    if unlisted := matches[_LISTED:]:
        table.add_row("", f"and {count(len(unlisted), 'other')}, which --json lists")
    return [Text("It could also be:", "bold"), table]


def _grid() -> Table:
    table = Table.grid(padding=(0, 2))
    table.add_column(style="dim", no_wrap=True)
    table.add_column(overflow="fold")
    return table


def _title(case: Case) -> str:
    return (case.header and case.header.title) or case.id


def _sentence(clauses: Sequence[str]) -> str:
    text = "; ".join(clauses)
    return text and f"{text[0].upper()}{text[1:]}."


def _history(match: Match) -> Text | str:
    if match.case.legacy:
        return "Lua Torch7" if match.case.runtime == "torch7" else f"PyTorch {', '.join(map(str, spans(match.case)))}"
    history = spans(match.case)
    width = max((len(str(span)) for span in history), default=0)
    lines = [
        Text(f"{span!s:{width}}  {_behaviour(span)}", "bold" if span.entry == match.entry else "") for span in history
    ]
    return Text("\n").join(lines) or "None is recorded yet."


def _behaviour(span: Span) -> str:
    entry = span.entry
    error = ": ".join(filter(None, [entry.type or "error", entry.message]))
    return " or ".join(_STATUS.get(status, error) for status in entry.statuses)


def _works_on(match: Match, release: str | None) -> str | None:
    if match.case.legacy or not spans(match.case):
        return None
    if match.case.header and match.case.header.correct == "error":
        return "No release is the remedy: the code is at fault."
    older, newer = nearest_working(match.case, match.entry, release)
    found = [f"{name} (the nearest {side})" for name, side in ((newer, "newer"), (older, "older")) if name]
    return " and ".join(found) or "No recorded release."


def _diff(case: Case, workaround: Case) -> Text:
    lines = list(difflib.unified_diff(_code(case), _code(workaround), n=1, lineterm=""))[3:]
    return Text("\n").join(Text("  …" if line[0] == "@" else line, _DIFF.get(line[0], "dim")) for line in lines)


def _code(case: Case) -> list[str]:
    block = find_block(case.source, case.name)
    lines = case.source.split("\n")
    return "\n".join(lines[: block.start] + lines[block.end + 1 :] if block else lines).strip().split("\n")
