"""A table's column as numbers: its own, or a code for each category."""

import re
import unicodedata
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vibe_hooks.errors import InputError
from vibe_hooks.inputs.numbers import AmbiguousNumberError, is_missing, parse_number
from vibe_hooks.inputs.remarks import remark
from vibe_hooks.inputs.table import Table
from vibe_hooks.text import listed

Numbers = NDArray[np.float64]
Groups = NDArray[np.intp]

_WITH_UNIT = re.compile(r".*\d( ?[^\W\d_]{1,5}(?:/[^\W\d_]{1,5})?)")
_NOT_PLAIN = re.compile(r"[^0-9.eE+-]")
_MANY_COUNTRIES = 20
_DASHES = ("-", "--", "\u2013", "\u2014")
_CELLS_SAMPLED = 2000


class Variable(NamedTuple):
    """A column's values, with NaN for a missing one. Categories are positions in `levels`."""

    name: str
    values: Numbers
    levels: tuple[str, ...] = ()
    #: How its numbers are written, if not plainly: `with a decimal comma`.
    spelling: str = ""

    @property
    def codes(self) -> Groups:
        """For categories without a missing value."""
        return self.values.astype(np.intp)

    @property
    def is_whole(self) -> bool:
        known = self.values[~np.isnan(self.values)]
        return not self.levels and bool((known == np.round(known)).all())

    def in_rows(self, kept: NDArray[np.bool_]) -> "Variable":
        """Without the other rows, and without the categories that only they had."""
        if kept.all():
            return self
        if not self.levels:
            return self._replace(values=self.values[kept])
        present, codes = np.unique(self.values[kept], return_inverse=True)
        levels = tuple(self.levels[int(code)] for code in present)
        return Variable(self.name, codes.astype(float), levels)

    def as_categories(self) -> "Variable":
        """Each different number is one. No value may be missing."""
        if self.levels:
            return self
        present, codes = np.unique(self.values, return_inverse=True)
        levels = tuple(f"{value:.15g}" for value in present)
        return Variable(self.name, codes.astype(float), levels)


def position_of(table: Table, name: str) -> int:
    at = table.find(name)
    if at is None:
        fix = f"Choose from {listed(table.header.cells, 20)}."
        raise InputError(table.name, table.header.line, f"no column {name}", fix)
    if table.header.cells.count(table.header.cells[at]) > 1:
        raise InputError(table.name, table.header.line, f"two columns {name}", "Rename one.")
    return at


def variable_at(table: Table, at: int, decimal: str | None = None) -> Variable:
    """A column that is mostly numbers must be all numbers: one slip must not make it text."""
    sample = first_values(table, at)
    unit = _shared_unit(sample)
    readable = sum(_is_number(cell.removesuffix(unit)) for cell in sample)
    if readable * 2 > len(sample):
        return numbers_at(table, at, decimal)
    if readable:
        name = table.header.cells[at]
        remark(table.name, None, f"column {name} mixes numbers and words: read as categories.")
    return categories_at(table, at)


def first_values(table: Table, at: int) -> list[str]:
    """Enough of the cells that are not missing to show what kind of column it is."""
    sample: list[str] = []
    for cells in table.column(at):
        sample += [cell for cell in cells if not is_missing(cell)]
        if len(sample) >= _CELLS_SAMPLED:
            break
    return sample


def _is_number(cell: str) -> bool:
    try:
        parse_number(cell)
    except ValueError as error:
        return isinstance(error, AmbiguousNumberError)
    return True


def _shared_unit(cells: list[str]) -> str:
    """The `mg` of `5 mg`, if every cell ends in it."""
    if not cells:
        return ""
    first = _WITH_UNIT.fullmatch(cells[0][:80])
    if first and all(cell.endswith(first[1].strip()) for cell in cells):
        return first[1].strip()
    return ""


def numbers_at(table: Table, at: int, decimal: str | None = None) -> Variable:
    """`decimal` is the user's word on the mark, for a column that does not show its own."""
    sample = first_values(table, at)
    unit = _shared_unit(sample)
    _refuse_mixed_percentages(table, at)
    mark = table.decimal_mark(at) or decimal
    parts = [_parsed(table, at, cells, mark, unit) for cells in table.column(at)]
    spellings = []
    if mark == "," and any("," in cell for cell in sample):
        spellings.append("with a decimal comma")
    if mark == "," and any("." in cell for cell in sample):
        spellings.append("with points between thousands")
    if mark == "." and any("," in cell for cell in sample):
        spellings.append("with commas between thousands")
    if unit:
        spellings.append(f"in {unit}")
    if any(cell.endswith("%") for cell in sample):
        spellings.append("with 12% as 0.12")
    values = np.concatenate([np.empty(0), *parts])
    return Variable(table.header.cells[at], values, spelling=", ".join(spellings))


def _refuse_mixed_percentages(table: Table, at: int) -> None:
    """Beside `12%`, a bare `15` may be 15 or 0.15."""
    if not any("%" in "".join(cells) for cells in table.column(at)):
        return
    for cells in table.column(at):
        for cell in cells:
            if "%" not in cell and cell.strip("0.,") and not is_missing(cell):
                problem = f"{cell!r} stands among percentages"
                raise _bad_cell(table, at, cell, problem, "Give every value a % sign, or none.")


def _parsed(table: Table, at: int, cells: list[str], mark: str | None, unit: str) -> Numbers:
    if mark == "." and not _NOT_PLAIN.search("".join(cells)):
        with suppress(ValueError):
            values = np.array(cells, dtype=float)
            if np.isfinite(values).all():
                return values
    numbers = {cell: _number(table, at, cell, mark, unit) for cell in dict.fromkeys(cells)}
    return np.array([numbers[cell] for cell in cells], dtype=float)


def _number(table: Table, at: int, cell: str, mark: str | None, unit: str) -> float:
    if is_missing(cell):
        return np.nan
    try:
        return parse_number(cell.removesuffix(unit), mark, assume_point=mark == ".")
    except AmbiguousNumberError as error:
        fix = "Save it without thousands separators, or give the harness --decimal point or comma."
        raise _bad_cell(table, at, cell, str(error), fix) from None
    except ValueError as error:
        fix = "Write a number or leave it empty. For codes, give the harness --categorical."
        raise _bad_cell(table, at, cell, str(error), fix) from None


def _bad_cell(table: Table, at: int, cell: str, problem: str, fix: str) -> InputError:
    line = next(table.rows_with(at, {cell})).line
    return InputError(table.name, line, f"in column {table.header.cells[at]}, {problem}", fix)


def categories_at(table: Table, at: int) -> Variable:
    """They are told apart as written, and numbered in alphabetical order, with - before +."""
    written: set[str] = set()
    for cells in table.column(at):
        written.update(cells)
    meant = _meant_literally(written)
    level_of = {}
    for cell in written:
        if cell in meant or not is_missing(cell):
            level_of[cell] = unicodedata.normalize("NFC", cell)
    levels = sorted(set(level_of.values()), key=_alphabetical)
    positions = {level: float(position) for position, level in enumerate(levels)}
    codes = dict.fromkeys(written, np.nan)
    for cell, level in level_of.items():
        codes[cell] = positions[level]
    parts = [np.array([codes[cell] for cell in cells]) for cells in table.column(at)]
    return Variable(table.header.cells[at], np.concatenate([np.empty(0), *parts]), tuple(levels))


def _meant_literally(cells: set[str]) -> set[str]:
    """The cells that are categories in this column, though elsewhere they mark a missing value."""
    meant = {cell for cell in cells if cell == "Na" or cell.lower() in ("none", "nil")}
    if any(set(cell) == {"+"} for cell in cells):
        meant.update(_DASHES)
    two_letters = [cell for cell in cells if len(cell) == 2 and cell.isalpha() and cell.isupper()]
    if "EU" in cells or len(two_letters) >= _MANY_COUNTRIES:
        meant.add("NA")  # North America, or Namibia
    return meant


def _alphabetical(level: str) -> tuple[bool, str, str]:
    return level.endswith("+"), level.casefold(), level


def varies(values: Numbers) -> bool:
    return bool(len(values) and values.min() < values.max())


def is_fixed_by(groups: Groups, values: Numbers) -> bool:
    """Whether all rows of a group have the same value, as when whole schools are treated."""
    value_of_group = np.empty(groups.max() + 1)
    value_of_group[groups] = values
    return bool((value_of_group[groups] == values).all())


def scaled(values: Numbers) -> Numbers:
    """Around 0 and within 2, so that neither huge nor tiny values are lost in a square."""
    largest = float(np.abs(values).max())
    if not largest:
        return values
    shrunk = values / largest
    return shrunk - float(shrunk.mean())


def crossed(first: Groups, second: Groups) -> Groups:
    """A number, from 0 without gaps, for each pair of groups that occurs."""
    return renumbered(first * (int(second.max()) + 1) + second)


def renumbered(groups: Groups) -> Groups:
    """From 0 without gaps."""
    if groups.max() > 4 * len(groups):
        return np.unique(groups, return_inverse=True)[1]
    numbers = np.cumsum(np.bincount(groups) > 0) - 1
    return numbers[groups]
