"""A table's column as numbers: its own, or a code for each category."""

import re
import unicodedata
from contextlib import suppress
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vibe_hooks.errors import InputError
from vibe_hooks.inputs.numbers import is_missing, parse_number
from vibe_hooks.inputs.remarks import remark
from vibe_hooks.inputs.table import Table
from vibe_hooks.text import listed

Numbers = NDArray[np.float64]

_WITH_UNIT = re.compile(r"(.*\d) ?([^\W\d_]{1,5}(?:/[^\W\d_]{1,5})?)")
_GROUPED = re.compile(r"-?\d{1,3},\d{3}")


class Variable(NamedTuple):
    """A column's values, with NaN for a missing one. Categories are positions in `levels`."""

    name: str
    values: Numbers
    levels: tuple[str, ...] = ()


def position_of(table: Table, name: str) -> int:
    at = table.find(name)
    if at is None:
        fix = f"Choose from {listed(table.header.cells, 20)}."
        raise InputError(table.name, table.header.line, f"no column {name}", fix)
    if table.header.cells.count(table.header.cells[at]) > 1:
        raise InputError(table.name, table.header.line, f"two columns {name}", "Rename one.")
    return at


def variable_at(table: Table, at: int) -> Variable:
    """A column that is mostly numbers must be all numbers: one slip must not make it text."""
    name = table.header.cells[at]
    cells = ["" if is_missing(row.cells[at]) else row.cells[at] for row in table.rows]
    filled = [cell for cell in cells if cell]
    unit = _shared_unit(filled)

    @cache
    def number(cell: str) -> float | None:
        with suppress(ValueError):
            return parse_number(cell.removesuffix(unit), table.decimal)
        return None

    readable = sum(number(cell) is not None or bool(_GROUPED.fullmatch(cell)) for cell in filled)
    if readable * 2 <= len(filled):
        if readable:
            remark(table.name, None, f"column {name} mixes numbers and words: read as categories.")
        return _categories(name, [row.cells[at] for row in table.rows])
    for row, cell in zip(table.rows, cells, strict=True):
        if cell and number(cell) is None:
            table.number(row, at)  # raises, with the line and the fix
    return Variable(name, np.array([number(cell) for cell in cells], dtype=float))


def _shared_unit(cells: list[str]) -> str:
    first = _WITH_UNIT.fullmatch(cells[0][:80]) if cells else None
    return first[2] if first and all(cell.endswith(first[2]) for cell in cells) else ""


def _categories(name: str, cells: list[str]) -> Variable:
    """In alphabetical order, whatever their letter case. A treatment may be called `none`."""
    spelled = {
        cell: unicodedata.normalize("NFKC", cell).casefold().rstrip(".")
        for cell in set(cells)
        if not is_missing(cell) or cell.lower() in ("none", "nil")
    }
    codes = {level: code for code, level in enumerate(sorted(set(spelled.values())))}
    values = [codes[spelled[cell]] if cell in spelled else np.nan for cell in cells]
    return Variable(name, np.array(values, dtype=float), tuple(codes))


def varies(values: Numbers) -> bool:
    return bool(len(values) and values.min() < values.max())


def scaled(values: Numbers) -> Numbers:
    """Around 0 and within 2, so that neither huge nor tiny values are lost in a square."""
    shrunk = values / (float(np.abs(values).max()) or 1.0)
    return shrunk - float(shrunk.mean())
