"""CSV as people save it. A title, a row of units or of totals is left out, and named."""

import math
import re
from array import array
from collections.abc import Callable
from contextlib import suppress
from itertools import chain

from vibe_hooks.errors import InputError
from vibe_hooks.inputs.csv_rows import RawBatch, Row, read_batches
from vibe_hooks.inputs.numbers import parse_number
from vibe_hooks.inputs.record import column_key
from vibe_hooks.inputs.remarks import remark
from vibe_hooks.inputs.table_cells import BETWEEN_CELLS, Batch, Table, packed
from vibe_hooks.inputs.table_layout import Layout, LeftOut, find_layout
from vibe_hooks.inputs.text import read_text
from vibe_hooks.text import shortened

__all__ = ["Row", "Table", "parse_table", "read_table"]

_CELLS_IN_A_BATCH = 20_000
# An empty cell, a comment, a fence or a rule.
_ODD_FIRST_CELL = re.compile(r"\0(?:[\0#`=:]|--)")
_WITHOUT_DIGITS = re.compile(r"\D{2,30}")
_STATISTIC = re.compile(
    r"(grand|sub)?totals?|sum|overall|(mean|average|avg)(std|sd)?|median|min|max|std?(dev)?|sd|sem?"
)


def read_table(path: str) -> Table:
    return parse_table(read_text(path), path)


def parse_table(text: str, name: str, on_line: Callable[[int], None] | None = None) -> Table:
    """A file with no rows gives a table with none; one with no header, an empty header too.

    `on_line` is told now and then which line has been reached.
    """
    layout = find_layout(text, name)
    left_out = list(layout.left_out)
    batches = []
    size = 1 + _CELLS_IN_A_BATCH // (1 + len(layout.header.cells))
    for raw in read_batches(text, layout.separator, name, size, layout.first_line):
        if regular := _regular_batch(raw, layout.header):
            batches.append(regular)
        else:
            batches += packed(_data_rows(raw, layout.header, name, left_out))
        if on_line:
            on_line(raw.end)
    summaries = _summaries(Table(name, layout.header, layout.separator, batches))
    left_out += [LeftOut(row, "a summary of the other rows") for row in summaries]
    table = _without_empty_columns(name, layout, _without_rows(batches, summaries))
    for row, reason in sorted(left_out):
        cells = shortened(layout.separator.join(filter(None, row.cells)), 40)
        table.left_out.append(f"line {row.line} ({cells}) is left out as {reason}")
        remark(name, None, f"{table.left_out[-1]}.")
    return table


def _regular_batch(raw: RawBatch, header: Row) -> Batch | None:
    """The quick way, for a batch in which every line is a whole row of data."""
    if len(raw.records) != raw.end - raw.line or set(map(len, raw.records)) != {len(header.cells)}:
        return None
    columns = zip(*raw.records, strict=True)
    joined = [BETWEEN_CELLS.join(map(str.strip, cells)) for cells in columns]
    if not joined:
        return None
    first = f"\0{joined[0]}\0"
    if _ODD_FIRST_CELL.search(first) or f"\0{header.cells[0]}\0" in first:
        return None
    return Batch(array("I", range(raw.line, raw.end)), joined)


def _data_rows(raw: RawBatch, header: Row, name: str, left_out: list[LeftOut]) -> list[Row]:
    """Short rows are padded. Those that are no data are added to `left_out`."""
    width = len(header.cells)
    rows = []
    for row in raw.rows():
        if row.is_comment:
            left_out.append(LeftOut(row, "a comment"))
        elif row.cells == header.cells:
            left_out.append(LeftOut(row, "the header again"))
        elif any(row.cells[width:]):
            problem = f"{len(row.cells)} cells, but the header in line {header.line} has {width}"
            fix = "Put quotes around a cell that holds the separator."
            raise InputError(name, row.line, problem, fix)
        else:
            rows.append(Row(row.line, row.cells[:width] + [""] * (width - len(row.cells))))
    return rows


def _without_rows(batches: list[Batch], rows: list[Row]) -> list[Batch]:
    lines = {row.line for row in rows}
    kept = []
    for batch in batches:
        if lines.isdisjoint(batch.lines):
            kept.append(batch)
        else:
            kept += packed([row for row in batch.rows() if row.line not in lines])
    return kept


def _without_empty_columns(name: str, layout: Layout, batches: list[Batch]) -> Table:
    """Those that have neither a name nor a value."""
    kept = []
    for at, title in enumerate(layout.header.cells):
        if title or any(batch.columns[at].strip(BETWEEN_CELLS) for batch in batches):
            kept.append(at)
    header = Row(layout.header.line, [layout.header.cells[at] for at in kept])
    narrowed = [Batch(batch.lines, [batch.columns[at] for at in kept]) for batch in batches]
    return Table(name, header, layout.separator, narrowed)


def _summaries(table: Table) -> list[Row]:
    """The rows called `Total`, `mean` or the like, unless that is the name of a row of data."""
    for at in range(min(2, len(table.header.cells))):
        words = set(filter(_WITHOUT_DIGITS.fullmatch, chain.from_iterable(table.column(at))))
        statistics = {word for word in words if _STATISTIC.fullmatch(column_key(word))}
        if not statistics:
            continue
        labels = list(chain.from_iterable(table.column(at)))
        others = [label for label in labels if label not in statistics]
        if not others:
            continue
        are_numbered = all(re.search(r"\d", label) for label in set(others))
        if not are_numbered and labels[: len(others)] != others:
            continue  # they stand among the data
        found = list(table.rows_with(at, statistics))
        if are_numbered or _sum_up(found, table):
            return found
    return []


def _sum_up(summaries: list[Row], table: Table) -> bool:
    """Whether one of these last rows holds a column's sum or mean, or no number at all."""
    count = table.size - len(summaries)
    has_numbers = [False] * len(summaries)
    for at in range(len(table.header.cells)):
        cells = chain.from_iterable(table.column(at))
        numbers = [_number_or_zero(cell, table.decimal_mark(at)) for cell in cells]
        total = sum(numbers[:count])
        for position, stated in enumerate(numbers[count:]):
            if not stated:
                continue
            has_numbers[position] = True
            if any(math.isclose(stated, each, rel_tol=0.01) for each in (total, total / count)):
                return True
    return not all(has_numbers)


def _number_or_zero(cell: str, decimal: str | None) -> float:
    with suppress(ValueError):
        return parse_number(cell, decimal)
    return 0.0
