"""A table's cells, held by column, and the numbers in them."""

import re
from array import array
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from vibe_hooks.errors import InputError
from vibe_hooks.inputs.csv_rows import Row
from vibe_hooks.inputs.numbers import is_missing, marks_shown, parse_number, undecided_mark
from vibe_hooks.inputs.record import column_key

BETWEEN_CELLS = "\0"

_OTHER_MARK = {".": ",", ",": "."}
_MAY_SHOW_A_COMMA = re.compile(r",|\.\d{3}\.")


class Batch(NamedTuple):
    """Some rows. Each column's cells are joined, which takes a tenth of the memory of a list."""

    lines: "array[int]"
    columns: list[str]

    def rows(self) -> list[Row]:
        columns = [column.split(BETWEEN_CELLS) for column in self.columns]
        return [Row(line, cells) for line, *cells in zip(self.lines, *columns, strict=True)]


class Table:
    """A header and its rows of stripped cells. `left_out` names the rows that are no data."""

    def __init__(self, name: str, header: Row, separator: str, batches: list[Batch]) -> None:
        self.name = name
        self.header = header
        self.left_out: list[str] = []
        self.size = sum(len(batch.lines) for batch in batches)
        self._separator = separator
        self._batches = batches
        self._marks: dict[int, str | None] = {}

    @cached_property
    def rows(self) -> list[Row]:
        """For a large table, read `column` instead."""
        return [row for batch in self._batches for row in batch.rows()]

    def column(self, at: int) -> Iterator[list[str]]:
        """A column's cells, some thousands at a time."""
        for batch in self._batches:
            yield batch.columns[at].split(BETWEEN_CELLS)

    def rows_with(self, at: int, cells: set[str]) -> Iterator[Row]:
        """The rows that have one of these cells in this column."""
        for batch, column in zip(self._batches, self.column(at), strict=True):
            if not cells.isdisjoint(column):
                yield from (row for row in batch.rows() if row.cells[at] in cells)

    def only(self, rows: list[Row]) -> "Table":
        """The same table with these of its rows."""
        return Table(self.name, self.header, self._separator, packed(rows))

    def find(self, *names: str) -> int | None:
        """The position of the first of these columns that the table has, however it is spelt."""
        keys = [column_key(cell) for cell in self.header.cells]
        for name in names:
            if name in self.header.cells:
                return self.header.cells.index(name)
            if column_key(name) in keys:
                return keys.index(column_key(name))
        return None

    def number(self, row: Row, at: int) -> float | None:
        """A cell's number; None if it is empty or says `n/a`."""
        cell = row.cells[at]
        if is_missing(cell):
            return None
        try:
            return self.parse(cell, at)
        except ValueError as error:
            problem = f"in column {self.header.cells[at]}, {error}"
            fix = "Write it with a decimal point and no thousands separator, such as 1234.5."
            raise InputError(self.name, row.line, problem, fix) from None

    def parse(self, cell: str, at: int) -> float:
        """`parse_number`, where the rest of the column says what `1.050` or `1,050` is."""
        if not undecided_mark(cell):
            return parse_number(cell)
        return parse_number(cell, self.decimal_mark(at), assume_point=False)

    def decimal_mark(self, at: int) -> str | None:
        """None if the column could be read in two ways."""
        if at not in self._marks:
            self._marks[at] = self._find_decimal_mark(at)
        return self._marks[at]

    def _find_decimal_mark(self, at: int) -> str | None:
        shown: set[str] = set()
        undecided: set[str] = set()
        has_whole_numbers = False
        for batch in self._batches:
            text = batch.columns[at]
            if shown == {"."} and not _MAY_SHOW_A_COMMA.search(text):
                continue
            marks = marks_shown(text.split(BETWEEN_CELLS))
            shown |= marks.decimal
            undecided |= marks.undecided
            has_whole_numbers |= marks.has_whole_numbers
        if len(shown) == 1:
            return shown.pop()
        if not shown and not undecided:
            return "."
        # Beside 950, the mark in 1.050 may well separate thousands.
        if shown or len(undecided) > 1 or has_whole_numbers:
            return None
        return self._usual_mark(undecided.pop())

    def _usual_mark(self, mark: str) -> str | None:
        """For a column in which every number has three digits after this mark."""
        if _OTHER_MARK[mark] in self._marks_in_first_rows:
            return None
        if mark in self._marks_in_first_rows or (mark == "." and self._separator != ";"):
            return mark
        return None

    @cached_property
    def _marks_in_first_rows(self) -> set[str]:
        cells = BETWEEN_CELLS.join(self._batches[0].columns).split(BETWEEN_CELLS)
        return marks_shown(cells).decimal


def packed(rows: list[Row]) -> list[Batch]:
    if not rows:
        return []
    columns = zip(*(row.cells for row in rows), strict=True)
    lines = array("I", (row.line for row in rows))
    return [Batch(lines, [BETWEEN_CELLS.join(cells) for cells in columns])]
