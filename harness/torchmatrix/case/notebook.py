"""A Jupyter notebook as the script that "Run all" amounts to."""

import re

import msgspec

from torchmatrix.errors import InputError

_TIMERS = ("time", "timeit", "capture", "prun")  # magics that wrap ordinary Python
_MAGIC = re.compile(r"(\s*)(?:\w+\s*=\s*(?=[!%]))?(?:%(\w+)(.*)|!.*|\?+[\w.]+|[\w.]+\?+)")


class _Cell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""


class _Notebook(msgspec.Struct):
    cells: list[_Cell]


def notebook_source(text: str, name: str) -> str:
    """The code cells in order, each under a `# %% cell N` line. Shell escapes and magics become comments."""
    try:
        cells = msgspec.json.decode(text, type=_Notebook).cells
    except msgspec.DecodeError as error:
        raise InputError(f"{name} is not a notebook ({error}). Open it in Jupyter and save it again.") from error
    code = ["".join(cell.source).replace("\r\n", "\n") for cell in cells if cell.cell_type == "code"]
    if not any(map(str.strip, code)):
        raise InputError(f"{name} has no code cells, so there is nothing to run.")
    script = "\n".join(f"# %% cell {number}\n{_python(cell)}\n" for number, cell in enumerate(code, 1))
    return f"display = print  # IPython's built-in\n{script}" if re.search(r"(?<![\w.])display\(", script) else script


def _python(cell: str) -> str:
    lines = cell.split("\n")
    if magic := re.match(r"\s*%%(\w+)", cell):
        if magic[1] not in _TIMERS:
            return "\n".join(f"# {line}" for line in lines)
        lines = [f"# {line}" if line.lstrip().startswith("%%") else line for line in lines]
    # Only a line that Python refuses is a magic: `% 2` may continue an expression, and a string may hold anything.
    while (number := _refused_line(lines)) is not None and (magic := _MAGIC.fullmatch(lines[number])):
        statement = re.sub(r"^(\s*-[nr]\s*\d+)*\s*", "", magic[3]) if magic[2] in _TIMERS else ""
        assigned = re.match(r"\s*(\w+\s*=\s*)", lines[number])
        kept = f"{assigned[1] if assigned else ''}{statement}" if statement else f"pass  # {lines[number].strip()}"
        lines[number] = magic[1] + kept
        while kept.startswith("pass  #") and lines[number].endswith("\\") and number + 1 < len(lines):
            number += 1
            lines[number] = f"# {lines[number]}"
    return "\n".join(lines)


def _refused_line(lines: list[str]) -> int | None:
    import ast
    import warnings

    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse("\n".join(lines))
    except SyntaxError as error:
        # The tokenizer may run on to an unbalanced quote further down before the parser meets the first magic.
        last = min(error.lineno or 1, len(lines)) - 1
        return next((number for number in range(last, -1, -1) if _MAGIC.fullmatch(lines[number])), None)
    except ValueError:
        return None
    return None
