"""Sizes and counts as people write them."""

import re

from torchmatrix.errors import InputError

KB, MB, GB = 2**10, 2**20, 2**30
_FACTORS = {"k": KB, "m": MB, "g": GB, "t": GB * KB}


def parse_size(text: str) -> int:
    match = re.fullmatch(r"(\d+(?:\.\d+)?) ?([kmgt])(?:i?b)?", text.strip().lower())
    if not match or not float(match[1]):
        raise InputError(f"`{text}` is not a size. Write a number above zero and a unit, such as 512M or 20G.")
    return int(float(match[1]) * _FACTORS[match[2]])


def format_size(size: float) -> str:
    if size >= GB:
        return f"{size / GB:.1f} GB"
    return f"{size / MB:.0f} MB" if size >= MB else f"{size / KB:.0f} KB"


def count(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"
