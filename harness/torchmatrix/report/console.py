"""The two consoles: results go to stdout, and everything about getting them to stderr."""

from rich.console import Console
from rich.text import Text

out = Console(highlight=False, markup=False, emoji=False, soft_wrap=True)
err = Console(highlight=False, markup=False, emoji=False, soft_wrap=True, stderr=True)


def plain(line: str) -> Text:
    """Anyone's words, as they are, except that they can't move the cursor."""
    return Text("".join(letter if letter.isprintable() or letter == "\t" else " " for letter in line))
