"""The two consoles: results go to stdout, and everything about getting them to stderr."""

from rich.console import Console
from rich.text import Text

out = Console(highlight=False, markup=False, emoji=False, soft_wrap=True)
err = Console(highlight=False, markup=False, emoji=False, soft_wrap=True, stderr=True)


def plain(line: str, style: str = "") -> Text:
    """Anyone's words, as they are, except that they can't move the cursor or retitle the window."""
    if not line.isprintable():
        line = "".join(letter if letter.isprintable() or letter == "\t" else " " for letter in line)
    return Text(line, style)
