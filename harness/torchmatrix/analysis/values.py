"""Whether two captured values really differ, or only as far as rounding and chance can carry them."""

import math
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from msgspec.structs import replace

from torchmatrix.value import Value, Values

Kind = Literal["value", "dtype", "shape"]

_ROUNDING = 1e-3  # of the largest element. One Adam step carries rounding to 1e-4.
_STEADY = 1e-5  # the same, for a value that a control run did not move at all
_COARSE = {"float16": 4e-3, "complex32": 4e-3, "bfloat16": 3e-2}
_MARGIN = 10  # times what a control run moved it


class Shift(NamedTuple):
    kind: Kind
    was: str
    now: str
    variable: str


def shifts(before: Values, after: Values) -> Iterator[Shift]:
    """The real differences, one of each kind for a variable. One that a side lacks was not read there, so it has none."""
    seen = set()
    for name, new in after.items():
        variable = new.within or name
        item = f"{name.removeprefix(variable)} " if new.within else ""
        for kind, was, now in compare(before[name], new) if name in before else ():
            if (variable, kind) not in seen:
                seen.add((variable, kind))
                yield Shift(kind, item + was, item + now, variable)


def compare(old: Value, new: Value) -> Iterator[tuple[Kind, str, str]]:
    if old.type != new.type:
        yield "value", _with_type(old), _with_type(new)
        return
    if old.dtype != new.dtype:
        yield "dtype", str(old.dtype), str(new.dtype)
    if old.shape != new.shape and old.dtype:
        yield "shape", str(list(old.shape or ())), str(list(new.shape or ()))
    elif old.shape != new.shape or (old.known and new.known and _contents_differ(old, new)):
        yield "value", *_contrast(old, new)


def needs_control(before: Values, after: Values) -> bool:
    """Whether anything differs that a control run could either excuse or show to be real."""
    return any(shifts(*({name: replace(v, noise=0.0) for name, v in side.items()} for side in (before, after))))


def with_noise(values: Values, control: Values) -> Values:
    """The values, each with how far a control run moved it."""
    measured = {}
    for name, value in values.items():
        other = control.get(name)
        if other is None or not _alike(value, other):
            measured[name] = replace(value, known=False)
        else:
            measured[name] = replace(value, noise=max(gap(value, other), value.noise or 0.0))
    return {name: value for name, value in measured.items() if name not in control or _same_form(value, control[name])}


def unrepeatable(values: Values, again: Values) -> set[str]:
    """The names whose values differ between two plain runs on one release."""
    bare = {name: replace(value, noise=None) for name, value in values.items() if name in again}
    return {name for name, value in bare.items() if any(compare(value, again[name]))}


def without(values: Values, names: Iterable[str]) -> Values:
    dropped = set(names)
    return {name: value for name, value in values.items() if name not in dropped}


def gap(old: Value, new: Value) -> float:
    return max((abs(a - b) for a, b in zip(old.numbers, new.numbers, strict=False)), default=0.0)


def _same_form(old: Value, new: Value) -> bool:
    return (old.type, old.dtype, old.shape) == (new.type, new.dtype, new.shape)


def _alike(old: Value, new: Value) -> bool:
    return old.exact == new.exact and len(old.numbers) == len(new.numbers)


def _contents_differ(old: Value, new: Value) -> bool:
    # An integer is in the digest and a float is not, so digests say nothing once one has become the other.
    if _is_integer(old) == _is_integer(new) and not _alike(old, new):
        return True
    return _first_apart(old, new) is not None and not (_is_residue(old) and _is_residue(new))


def _first_apart(old: Value, new: Value) -> int | None:
    noise = max(old.noise or 0.0, new.noise or 0.0)
    steady = old.noise == new.noise == 0
    share = max(_STEADY if steady else _ROUNDING, *(_COARSE.get(str(value.dtype), 0.0) for value in (old, new)))
    # The rounding of a block's elements adds up as a random walk, in steps far below the limit for any one of them.
    limit = share * max(old.scale, new.scale) * max(1.0, math.sqrt(new.block) / 30) + _MARGIN * noise
    pairs = enumerate(zip(old.numbers, new.numbers, strict=False))
    return next((at for at, (a, b) in pairs if abs(a - b) > limit + 10 * _STEADY * abs(a) * steady), None)


def _is_integer(value: Value) -> bool:
    return str(value.dtype).startswith(("int", "uint", "bool"))


def _is_residue(value: Value) -> bool:
    """Whether it is what subtracting near-equal floats leaves, such as `(a - b).abs().max()`: tiny, with few bits."""
    return value.scale < 1e-4 and value.block == 1 and all((math.frexp(x)[0] * 256).is_integer() for x in value.numbers)


def _contrast(old: Value, new: Value) -> tuple[str, str]:
    """Both in words that differ, even if their first elements don't."""
    if old.text != new.text:
        return old.text, new.text
    if old.shape != new.shape:
        return _with_type(old), _with_type(new)
    at = _first_apart(old, new)
    if at is None or old.shape is None:
        return old.text, f"{new.text} (differs further on)"
    if "complex" in str(new.dtype) and new.block == 1:
        return old.text, f"{new.text} (differs at element {at // 2})"
    if new.block == 1:
        return f"{old.numbers[at]:.6g} at element {at}", f"{new.numbers[at]:.6g} at element {at}"
    return old.text, f"{new.text} (differs among elements {at * new.block}–{(at + 1) * new.block - 1})"


def _with_type(value: Value) -> str:
    return value.text if value.shape is None else f"{value.dtype or value.type}{list(value.shape)} {value.text}"
