"""CSV as people save it. A title, a row of units or of totals is left out, and named."""

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from vibe_hooks.errors import InputError
from vibe_hooks.inputs.numbers import decimal_mark, is_missing, parse_number
from vibe_hooks.inputs.record import column_key
from vibe_hooks.inputs.remarks import remark
from vibe_hooks.inputs.text import read_text
from vibe_hooks.text import shortened

_SEPARATORS = ",;\t|"
_SAMPLE_ROWS = 200
_PLAIN_NUMBER = re.compile(r"[-+]?[\d.,]+")
# One name above numbers: their commas are decimal marks.
_ONE_COLUMN = re.compile(r"[^,;\t|\n]++(?:\n-?\d*+(?:,\d++)?)*+")
_UNIT = re.compile(r"(?![-+.]|inf)[^\d\s]\S{0,11}|%", re.IGNORECASE)
_STATISTIC = re.compile(
    r"(grand|sub)?totals?|sum|overall|(mean|average|avg)(std|sd)?|median|min|max|std?(dev)?|sd|sem?"
)
_OTHER_FORMAT = re.compile(r"\s*(\{|\[\s*[\[{]|<[!?]|<html|%PDF|version https://git-lfs)", re.I)


class Row(NamedTuple):
    """A row's cells, and the line on which it starts."""

    line: int
    cells: list[str]


@dataclass(frozen=True)
class Table:
    """A header and its rows of stripped cells. `left_out` names the rows that are no data."""

    name: str
    header: Row
    rows: list[Row]
    left_out: list[str]

    def find(self, *names: str) -> int | None:
        """The position of the first of these columns that the table has, however it is spelt."""
        keys = [column_key(cell) for cell in self.header.cells]
        for name in names:
            if name in self.header.cells:
                return self.header.cells.index(name)
            if column_key(name) in keys:
                return keys.index(column_key(name))
        return None

    def only(self, rows: list[Row]) -> "Table":
        """The same table with these of its rows."""
        return Table(self.name, self.header, rows, self.left_out)

    @cached_property
    def decimal(self) -> str | None:
        """The decimal mark, for `parse_number`."""
        return decimal_mark(cell for row in self.rows for cell in row.cells)

    def number(self, row: Row, column: int) -> float | None:
        """A cell's number; None if it is empty or says `n/a`."""
        if is_missing(row.cells[column]):
            return None
        try:
            return parse_number(row.cells[column], self.decimal)
        except ValueError as error:
            problem = f"in column {self.header.cells[column]}, {error}"
            fix = "Write it with a decimal point and no thousands separator, such as 1234.5."
            raise InputError(self.name, row.line, problem, fix) from None


def read_table(path: str) -> Table:
    return parse_table(read_text(path), path)


def parse_table(text: str, name: str) -> Table:
    """A file with no rows gives a table with none; one with no header, an empty header too."""
    if _OTHER_FORMAT.match(text):
        raise _no_table(name, 1)
    declared = re.match(r'"?sep=(.)"?\n', text, re.IGNORECASE)
    if declared and declared[1] in _SEPARATORS + ": ":
        text, separator = text[declared.end() - 1 :], declared[1]
    elif _ONE_COLUMN.fullmatch(text):
        separator = ";"
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _fit(text, candidate))
    rows = list(_rows(text, separator, name))
    reasons = {row.line: "a comment" for row in rows if _is_comment(row)}
    kept = [row for row in rows if row.line not in reasons] or [Row(1, [])]
    at = _header_position(kept)
    header, body = kept[at], kept[at + 1 :]
    _refuse_odd_header(name, header, body)
    reasons |= {row.line: "a title" for row in kept[:at]}
    reasons |= {row.line: "the header again" for row in body if row.cells == header.cells}
    body = [row for row in body if row.line not in reasons]
    if len(body) > 1 and len(header.cells) > 1 and _is_units(body[0], body[1:_SAMPLE_ROWS]):
        reasons[body.pop(0).line] = "units"
    reasons |= {row.line: "a summary of the other rows" for row in _summaries(body)}
    left_out = []
    for row in (row for row in rows if row.line in reasons):
        cells = shortened(separator.join(filter(None, row.cells)), 40)
        left_out.append(f"line {row.line} ({cells}) is left out as {reasons[row.line]}")
        remark(name, None, f"{left_out[-1]}.")
    header, *body = _squared(name, header, [row for row in body if row.line not in reasons])
    return Table(name, header, body, left_out)


def _no_table(name: str, line: int) -> InputError:
    return InputError(name, line, "not a table", "Save it as CSV, with the columns' names on top.")


def _refuse_odd_header(name: str, header: Row, body: list[Row]) -> None:
    """A row of measurements names nothing, nor does a line of prose."""
    if all(map(_PLAIN_NUMBER.fullmatch, header.cells)) and re.search("[.,]", "".join(header.cells)):
        raise InputError(name, header.line, "no header", "Put the columns' names in the first row.")
    is_wordy = len(" ".join(header.cells).split()) > 4 * len(header.cells)
    is_ragged = 2 * sum(len(row.cells) != len(header.cells) for row in body) >= len(body)
    if is_wordy and (is_ragged or len(header.cells) == 1):
        raise _no_table(name, header.line)


def _rows(text: str, separator: str, name: str) -> Iterator[Row]:
    """The rows that say something."""
    # A quote that is never closed swallows the rest of the file; the last row shows it.
    reader = csv.reader(io.StringIO(text + "\n\0"), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if cells == ["\0"]:
                return
            if cells and cells[-1].endswith("\0"):
                raise InputError(name, line, "a quote is never closed", 'Close it, or write "".')
            row = Row(line, [cell.strip() for cell in cells])
            line = reader.line_num + 1
            if not _is_decoration(row.cells):
                yield row
    except csv.Error:
        problem = "a cell of over 128 kB, or a quote that is never closed"
        raise InputError(name, line, problem, "Close the quote, or trim the cell.") from None


def _is_decoration(cells: list[str]) -> bool:
    if not any(cells) or cells[0].startswith("```"):
        return True
    return all(not cell or (len(cell) > 2 and not cell.strip("-=:")) for cell in cells)


def _is_comment(row: Row) -> bool:
    return row.cells[0].startswith("# ") and not any(row.cells[1:])


def _fit(text: str, separator: str) -> tuple[int, bool, int]:
    """How well a separator splits the first rows: those of equal width, then their width."""
    reader = csv.reader(io.StringIO(text[: 1 << 20]), delimiter=separator, skipinitialspace=True)
    try:
        widths = Counter(len(cells) for cells in islice(reader, _SAMPLE_ROWS) if len(cells) > 1)
    except csv.Error:
        return 0, False, 0
    width, count = max(widths.items(), key=lambda item: (item[1], item[0]), default=(0, 0))
    return count, count > 0 and separator != ",", width  # commas also stand inside numbers


def _header_position(rows: list[Row]) -> int:
    """Titles and notes above the header fill fewer cells than it does."""
    filled = [sum(map(bool, row.cells)) for row in rows[:_SAMPLE_ROWS]]
    usual = max(Counter(filled).items(), key=lambda item: (item[1], item[0]))[0]
    for at, count in enumerate(filled):
        indexed = count == usual - 1 and not rows[at].cells[0]  # pandas leaves the index unnamed
        wide = count >= usual or indexed or (count > 2 and count * 2 > usual)
        if wide and not (count < usual and rows[at].cells[0].startswith("#")):
            # A header names things. If this row holds numbers, a short header stood above it.
            return at - 1 if at and _holds_numbers(rows[at]) and filled[at - 1] > 1 else at
    return 0


def _holds_numbers(row: Row) -> bool:
    return any(map(_PLAIN_NUMBER.fullmatch, row.cells))


def _is_units(first: Row, others: list[Row]) -> bool:
    """Short words such as `kg` or `[mm]`, above columns of numbers and nowhere else."""
    numeric = {
        at for row in others for at, cell in enumerate(row.cells) if _PLAIN_NUMBER.fullmatch(cell)
    }
    filled = {at: cell for at, cell in enumerate(first.cells) if cell}
    return all(
        cell == "-" or (at in numeric and _UNIT.fullmatch(cell) and not is_missing(cell))
        for at, cell in filled.items()
    )


def _summaries(body: list[Row]) -> list[Row]:
    """The rows called `Total`, `mean` or the like, unless that is the name of a row of data."""
    for at in (0, 1):
        labelled = [row for row in body if row.cells[at:]]
        names = {row.cells[at] for row in labelled}
        statistics = {name for name in names if _STATISTIC.fullmatch(column_key(name))}
        found = [row for row in labelled if row.cells[at] in statistics]
        others = [row for row in labelled if row.cells[at] not in statistics]
        if found and others:
            numbered = all(re.search(r"\d", name) for name in names - statistics)
            at_the_end = found[0].line > others[-1].line
            if numbered or (at_the_end and any(_sums_up(row, others) for row in found)):
                return found
    return []


def _sums_up(summary: Row, others: list[Row]) -> bool:
    """Whether it holds a column's sum or mean, or no number at all."""
    decimal = decimal_mark(cell for row in others for cell in row.cells)

    def number(row: Row, at: int) -> float:
        try:
            return parse_number(row.cells[at], decimal)
        except (ValueError, IndexError):
            return 0.0

    stated = {at: value for at in range(len(summary.cells)) if (value := number(summary, at))}
    return not stated or any(
        math.isclose(value * count, sum(number(row, at) for row in others), rel_tol=0.01)
        for at, value in stated.items()
        for count in (1, len(others))
    )


def _squared(name: str, header: Row, body: list[Row]) -> list[Row]:
    """Pad short rows, and drop columns that have neither a name nor a value."""
    width = len(header.cells)
    for row in body:
        if any(row.cells[width:]):
            raise InputError(
                name,
                row.line,
                f"{len(row.cells)} cells, but the header in line {header.line} has {width}",
                "Put quotes around a cell that holds the separator.",
            )
        row.cells[:] = row.cells[:width] + [""] * (width - len(row.cells))
    kept = [at for at in range(width) if header.cells[at] or any(row.cells[at] for row in body)]
    if len(kept) == width:
        return [header, *body]
    return [Row(row.line, [row.cells[at] for at in kept]) for row in (header, *body)]
