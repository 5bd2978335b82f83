"""What the first rows of a CSV text show: its separator, its header, and where its data start."""

import csv
import io
import re
from collections import Counter
from itertools import islice
from typing import NamedTuple

from vibe_hooks.errors import InputError
from vibe_hooks.inputs.csv_rows import Row, read_batches
from vibe_hooks.inputs.numbers import is_missing
from vibe_hooks.inputs.record import column_key

_SEPARATORS = ",;\t|"
_SAMPLE_ROWS = 200
_SAMPLE_CHARACTERS = 1 << 20
_DECLARED_SEPARATOR = re.compile(r'"?sep=([,;\t|: ])"?\n', re.IGNORECASE)
_PLAIN_NUMBER = re.compile(r"[-+]?[\d.,]+")
# One name above numbers: their commas are decimal marks.
_ONE_COLUMN = re.compile(r"[^,;\t|\n]++(?:\n-?\d*+(?:,\d++)?)*+")
# The default of R's `write.table`.
_QUOTED_WITH_SPACES = re.compile(r'"[^"\n]*+"(?: "[^"\n]*+")++\n')
_UNIT = re.compile(r"(?![-+.]|inf)[^\d\s]\S{0,11}|%", re.IGNORECASE)
_OTHER_FORMAT = re.compile(r"\s*(\{|\[\s*[\[{]|<[!?]|<html|%PDF|version https://git-lfs)", re.I)


class LeftOut(NamedTuple):
    """A row that is no data. `reason` completes "is left out as"."""

    row: Row
    reason: str


class Layout(NamedTuple):
    """How a table is written. Its data start in `first_line`."""

    separator: str
    header: Row
    first_line: int
    left_out: list[LeftOut]


def find_layout(text: str, name: str) -> Layout:
    """A text without any row gives an empty header."""
    if _OTHER_FORMAT.match(text):
        raise _no_table(name, 1)
    separator, start = _separator(text)
    rows, comments = _first_rows(text, separator, name, start)
    if not rows:
        return Layout(separator, Row(1, []), start, [])
    at = _header_position(rows)
    header, body = rows[at], rows[at + 1 :]
    if _has_row_names(header, body, separator, text):
        header = Row(header.line, ["", *header.cells])
    below = _further_header_rows(header, body)
    body = body[len(below) :]
    _refuse_odd_header(name, header, body)
    first_line = text.count("\n") + 2
    if body:
        first_line = body[0].line
    left_out = [LeftOut(row, "a title") for row in rows[:at]] + below
    left_out += [LeftOut(row, "a comment") for row in comments if row.line < first_line]
    return Layout(separator, header, first_line, left_out)


def _no_table(name: str, line: int) -> InputError:
    return InputError(name, line, "not a table", "Save it as CSV, with the columns' names on top.")


def _separator(text: str) -> tuple[str, int]:
    """Also the first line that belongs to the table."""
    if declared := _DECLARED_SEPARATOR.match(text):
        return declared[1], 2
    if _QUOTED_WITH_SPACES.match(text):
        return " ", 1
    if _ONE_COLUMN.fullmatch(text):
        return ";", 1
    sample = text[:_SAMPLE_CHARACTERS]
    return max(_SEPARATORS, key=lambda candidate: _fit(sample, candidate)), 1


def _fit(sample: str, separator: str) -> tuple[int, bool, int]:
    """How well a separator splits the first rows: how many are of equal width, then how wide."""
    reader = csv.reader(io.StringIO(sample), delimiter=separator, skipinitialspace=True)
    try:
        widths = [len(cells) for cells in islice(reader, _SAMPLE_ROWS) if len(cells) > 1]
    except csv.Error:
        return 0, False, 0
    if not widths:
        return 0, False, 0
    width = _most_common(widths)
    # A comma loses a tie, as commas also stand inside numbers. R's header is one cell short.
    is_short_header = separator != "," and widths[0] == width - 1
    return widths.count(width) + is_short_header, separator != ",", width


def _most_common(numbers: list[int]) -> int:
    """Of equally common ones, the largest."""
    counts = Counter(numbers)
    return max(counts, key=lambda number: (counts[number], number))


def _first_rows(text: str, separator: str, name: str, start: int) -> tuple[list[Row], list[Row]]:
    """A sample of the rows, and the comments among them."""
    rows: list[Row] = []
    comments: list[Row] = []
    for batch in read_batches(text, separator, name, _SAMPLE_ROWS, start):
        for row in batch.rows():
            if row.is_comment:
                comments.append(row)
            else:
                rows.append(row)
        if len(rows) >= _SAMPLE_ROWS:
            break
    return rows, comments


def _header_position(rows: list[Row]) -> int:
    """Titles and notes above the header fill fewer cells than it does."""
    filled = [sum(map(bool, row.cells)) for row in rows]
    usual = _most_common(filled)
    for at, (row, count) in enumerate(zip(rows, filled, strict=True)):
        has_unnamed_index = count == usual - 1 and not row.cells[0]  # as pandas writes it
        is_wide = count >= usual or has_unnamed_index or (count > 2 and count * 2 > usual)
        is_note = count < usual and row.cells[0].startswith("#")
        if not is_wide or is_note:
            continue
        # A header names things. If this row holds numbers, a short header stood above it.
        if at and _holds_numbers(row) and filled[at - 1] > 1:
            return at - 1
        return at
    return 0


def _holds_numbers(row: Row) -> bool:
    return any(map(_PLAIN_NUMBER.fullmatch, row.cells))


def _has_row_names(header: Row, body: list[Row], separator: str, text: str) -> bool:
    """R's `write.table` starts each row with its name, for which the header has no cell."""
    if not body or any(len(row.cells) != len(header.cells) + 1 for row in body):
        return False
    if separator == "," and not text.startswith('"'):
        return False  # a decimal comma would also add a cell
    names = {row.cells[0] for row in body}
    return len(names) == len(body) and any(row.cells[-1] for row in body)


def _further_header_rows(header: Row, body: list[Row]) -> list[LeftOut]:
    """Survey tools put the questions, and Qualtrics its import ids, below the names."""
    for at, row in enumerate(body[:2]):
        if any(cell.startswith('{"ImportId"') for cell in row.cells):
            return [LeftOut(each, "part of the survey's header") for each in body[: at + 1]]
    if not body or body[0].cells == header.cells:
        return []
    if _repeats_names(body[0], header) and any(map(_holds_numbers, body[1:])):
        return [LeftOut(body[0], "the columns' labels")]
    if len(body) > 1 and len(header.cells) > 1 and _is_units(body[0], body[1:]):
        return [LeftOut(body[0], "units")]
    return []


def _repeats_names(row: Row, header: Row) -> bool:
    """As `Start Date` stands below `StartDate`."""
    if _holds_numbers(row):
        return False
    for cell, name in zip(row.cells, header.cells, strict=False):
        if len(name) > 1 and column_key(cell) == column_key(name):
            return True
    return False


def _is_units(first: Row, others: list[Row]) -> bool:
    """Short words such as `kg` or `[mm]`, above columns of numbers and nowhere else."""
    numeric: set[int] = set()
    for row in others:
        numeric.update(at for at, cell in enumerate(row.cells) if _PLAIN_NUMBER.fullmatch(cell))
    for at, cell in enumerate(first.cells):
        if cell in ("", "-"):
            continue
        if at not in numeric or not _UNIT.fullmatch(cell) or is_missing(cell):
            return False
    return True


def _refuse_odd_header(name: str, header: Row, body: list[Row]) -> None:
    """A row of measurements names nothing, nor does a line of prose."""
    if all(map(_PLAIN_NUMBER.fullmatch, header.cells)) and re.search("[.,]", "".join(header.cells)):
        raise InputError(name, header.line, "no header", "Put the columns' names in the first row.")
    is_wordy = len(" ".join(header.cells).split()) > 4 * len(header.cells)
    is_ragged = 2 * sum(len(row.cells) != len(header.cells) for row in body) >= len(body)
    if is_wordy and (is_ragged or len(header.cells) == 1):
        raise _no_table(name, header.line)
