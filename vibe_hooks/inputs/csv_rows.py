"""The rows of a CSV text, in batches, with the line on which each starts."""

import csv
import io
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from vibe_hooks.errors import InputError

_CHARACTERS_AT_A_TIME = 1 << 20
# No text holds this, so a last row of it shows whether every quote was closed.
_END = "\0"


class Row(NamedTuple):
    """A row's cells, and the line on which it starts."""

    line: int
    cells: list[str]

    @property
    def is_decoration(self) -> bool:
        """An empty row, a Markdown fence, or a rule such as `---,---`."""
        if self.cells and self.cells[0].startswith("```"):
            return True
        return all(len(cell) > 2 and not cell.strip("-=:") for cell in self.cells if cell)

    @property
    def is_comment(self) -> bool:
        return self.cells[0].startswith("# ") and not any(self.cells[1:])


class RawBatch(NamedTuple):
    """Rows as the `csv` module gives them. They fill the lines from `line` up to `end`."""

    line: int
    end: int
    records: list[list[str]]

    def rows(self) -> Iterator[Row]:
        """Those that say something, with their cells stripped."""
        line = self.line
        for cells in self.records:
            row = Row(line, [cell.strip() for cell in cells])
            if not row.is_decoration:
                yield row
            line += _lines_in([cells])


def read_batches(
    text: str, separator: str, name: str, size: int, first_line: int = 1
) -> Iterator[RawBatch]:
    lines = chain(islice(_lines(text), first_line - 1, None), [_END])
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = first_line
    while True:
        records: list[list[str]] = []
        try:
            records.extend(islice(reader, size))
        except csv.Error:
            problem = "a cell of over 128 kB, or a quote that is never closed"
            fix = "Close the quote, or trim the cell."
            raise InputError(name, line + _lines_in(records), problem, fix) from None
        last = records[-1]
        if last == [_END]:
            yield RawBatch(line, first_line + reader.line_num - 1, records[:-1])
            return
        if last and last[-1].endswith(_END):
            line += _lines_in(records[:-1])
            raise InputError(name, line, "a quote is never closed", 'Close it, or write "".')
        yield RawBatch(line, first_line + reader.line_num, records)
        line = first_line + reader.line_num


def _lines(text: str) -> Iterator[str]:
    """A piece at a time, since a `StringIO` takes four bytes for each character."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + _CHARACTERS_AT_A_TIME) + 1
        if not end:
            end = len(text)
        yield from io.StringIO(text[start:end])
        start = end


def _lines_in(records: list[list[str]]) -> int:
    return sum(1 + "".join(cells).count("\n") for cells in records)
