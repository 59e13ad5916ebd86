"""Real errors as people paste them, by which `explain` is measured. `python -m pasted.collect` gathers them anew."""

import json
from pathlib import Path
from typing import NamedTuple

STORED = Path(__file__).with_name("errors.jsonl")


class Sample(NamedTuple):
    case: str | None
    """The case that failed. None for an error that the catalogue does not cover."""
    torch: str
    script: str
    """A digest of what ran, so that only what has changed is run again."""
    text: str


def samples():
    return [Sample(**json.loads(line)) for line in STORED.read_text().splitlines()]
