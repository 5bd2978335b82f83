"""The numbers in a piece of prose, against the data that they should come from."""

import math
import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from vibe_hooks.errors import InputError
from vibe_hooks.inputs.numbers import Reading, parse_number, rounds_to
from vibe_hooks.inputs.remarks import remark
from vibe_hooks.inputs.table import Table
from vibe_hooks.research.data.prose import Figure, KeyUse
from vibe_hooks.research.files.keys import Key
from vibe_hooks.text import shortened

_P_VALUE = re.compile(r"(?<![a-z])(?:[pq](?:val(?:ues?)?|adj)?|fdr)(?![a-z])", re.I)
_ROUNDED = "Give it in full or with its key, or use --rounded (in front matter, `rounded: true`)."
# In a source of more than so many numbers, a match is chance if over 2 of 20 neighbours match too.
_LARGE_SOURCE, _NEIGHBOURS, _MOST_MATCHING = 100, 10, 2


class Mismatch(NamedTuple):
    """A number or key that the data do not bear out, and the nearest that they hold."""

    line: int
    text: str
    problem: str
    fix: str
    nearest_key: str | None = None
    nearest: float | None = None


def keyed_mismatches(uses: list[KeyUse], value_of: Callable[[Key], Any]) -> Iterator[Mismatch]:
    """A keyed number must be its key's value, rounded. If that is a list, one of its values."""
    for line, key, figures in uses:
        try:
            value = value_of(key)
        except InputError as error:
            yield Mismatch(line, str(key), f"{key} cannot be read: {error.problem}", error.fix)
            continue
        values = [number for _, number in numbers_in(value)]
        if figures and not any(_stands_for(f, number) for f in figures for number in values):
            said = figures[0]
            problem = f"{said.text} is not {key}, which is {shortened(str(value), 40)}"
            fix = "Correct the number, or put the key right after the one that it belongs to."
            yield Mismatch(said.line, said.text, problem, fix)


def _stands_for(figure: Figure, value: float) -> bool:
    if figure.is_bound:
        return value <= figure.readings[0].value
    return any(rounds_to(value, reading) for reading in figure.readings)


def leaves_of(data: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    """Each single value in JSON-like data, with its path."""
    if isinstance(data, dict):
        for key, value in data.items():
            if path:
                key = f"{path}.{key}"
            yield from leaves_of(value, key)
    elif isinstance(data, list):
        for at, value in enumerate(data):
            yield from leaves_of(value, f"{path}[{at}]")
    else:
        yield path, data


def numbers_in(data: Any) -> Iterator[tuple[str, float]]:
    """The finite numbers among `leaves_of`. Numbers kept as text count."""
    for path, value in leaves_of(data):
        if isinstance(value, str):
            with suppress(ValueError):
                yield path, parse_number(value)
        elif type(value) in (int, float) and math.isfinite(value):
            yield path, float(value)


def numbers_in_table(table: Table) -> Iterator[tuple[str, float]]:
    for row in table.rows:
        for at, column in enumerate(table.header.cells):
            with suppress(ValueError):
                yield f"{column} in line {row.line}", table.parse(row.cells[at], at)


def mismatches(
    figures: list[Figure],
    source: Iterable[tuple[str, float]],
    tolerance: float,
    rounded: bool,
    called: str = "the data",
) -> Iterator[Mismatch]:
    """The figures that no number in `source` bears out. `rounded` also admits roundings."""
    known = sorted((value, key) for key, value in source)
    least_p = next((value for value, key in known if _P_VALUE.search(key)), math.inf)
    for figure in figures:
        if figure.is_bound and _stands_for(figure, least_p):
            continue
        problem, fix = f"{figure.text} is not in {called}", "Take the number from there."
        if not known:
            yield Mismatch(figure.line, figure.text, problem, fix)
            continue
        reading = min(figure.readings, key=lambda each: _digits_apart(known, each))
        nearest, key = _nearest(known, reading.value)
        reach = _reach(reading, tolerance, rounded)
        if math.isclose(nearest, reading.value, rel_tol=1e-12):
            if _is_crowded(known, reading.value, reading.unit / 2):
                remark(called, None, "so many numbers stand there that some match by chance.")
            continue
        if _is_near(known, reading.value, reach):
            if not _is_crowded(known, reading.value, reach):
                continue
            problem = f"{figure.text} is near so many numbers in {called} that any would match"
            fix = "Give it in full, or put its key after it: FILE.json#key."
        elif rounds_to(nearest, reading):
            fix = _ROUNDED
        yield Mismatch(figure.line, figure.text, problem, fix, key, nearest)


def _reach(reading: Reading, tolerance: float, rounded: bool) -> float:
    """How far a number in the source may lie from this one."""
    if 0 < abs(reading.value) < min(tolerance, 0.001):
        return reading.unit / 2  # or else every small number would match any other
    if rounded:
        return max(tolerance, reading.unit / 2)
    return tolerance


def _nearest(known: list[tuple[float, str]], value: float) -> tuple[float, str]:
    at = bisect_left(known, (value, ""))
    return min(known[max(0, at - 1) : at + 1], key=lambda pair: abs(pair[0] - value))


def _digits_apart(known: list[tuple[float, str]], reading: Reading) -> float:
    return abs(_nearest(known, reading.value)[0] - reading.value) / (reading.unit or 1)


def _is_near(known: list[tuple[float, str]], value: float, reach: float) -> bool:
    return abs(_nearest(known, value)[0] - value) <= reach * (1 + 1e-9)


def _is_crowded(known: list[tuple[float, str]], value: float, reach: float) -> bool:
    steps = [step for step in range(-_NEIGHBOURS, _NEIGHBOURS + 1) if step]
    matching = sum(_is_near(known, value + 2 * reach * step, reach) for step in steps)
    return len(known) > _LARGE_SOURCE and matching > _MOST_MATCHING
