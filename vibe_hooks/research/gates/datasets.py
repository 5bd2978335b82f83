"""G0, G1 and DD0: the data tables load, have sound columns, and are described."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from vibe_hooks.errors import InputError, TooLargeError
from vibe_hooks.inputs.markdown import read_outline, read_rows
from vibe_hooks.inputs.numbers import AmbiguousNumberError, is_missing, parse_number
from vibe_hooks.inputs.record import Record, column_key, is_blank
from vibe_hooks.inputs.table import Row, Table, parse_table
from vibe_hooks.inputs.text import MEGABYTE, decode_text
from vibe_hooks.research.data.models import leaked_rows
from vibe_hooks.research.files.documents import evidence_files
from vibe_hooks.research.findings import Finding
from vibe_hooks.research.gates.context import GateContext
from vibe_hooks.research.gates.results import Observations, Open, fault, unreadable
from vibe_hooks.research.gates.runs import run_folders
from vibe_hooks.text import counted, listed

MAX_TABLE_BYTES = 8 * MEGABYTE

_FORMATS = ("csv", "tsv", "parquet", "xlsx", "h5", "h5ad", "feather", "npz", "rds", "gz")
_OF_NO_GATE = re.compile(r"(?:^|/)gates/(?!(?:gate.)?[a-z]{1,2}-?\d)[^/]+$", re.I)
_SPLIT = re.compile(
    r"(?<![a-z])(train|test|val|holdout)(?:ing|id|idation)?(?![a-z])(?![^/]*/[^/]*/)", re.I
)
_NOT_FINITE = {"nan", "inf", "+inf", "-inf", "infinity", "-infinity"}
_NUMERIC = re.compile(r"u?int(?!er)|float|double|num|real|decimal", re.I)
_DESCRIBED = re.compile(
    r"\s*+[-*+] ++[*`]{0,3}([^:*`]{1,80}?)[*`]{0,3}(?: \([^()]*\))?(?::| [-\u2013\u2014] )(.*)"
)


class Dataset(NamedTuple):
    """A data file. With neither `table` nor `error`, it is of a kind or size that is not read."""

    name: str
    text: str
    table: Table | None = None
    error: InputError | None = None


class Column(NamedTuple):
    """A column as a data dictionary describes it."""

    type: str
    meaning: str


def _datasets(context: GateContext) -> list[Dataset]:
    patterns = [f"{top}/*.{kind}" for top in ("*03-data", "data", "rq*/data") for kind in _FORMATS]
    names = evidence_files(context.project, *patterns)
    return [_dataset(context, name) for name in names if "dictionary" not in name.lower()]


def _dataset(context: GateContext, name: str) -> Dataset:
    if not name.lower().endswith((".csv", ".tsv")):
        return Dataset(name, "")
    try:
        text = context.project.read_text(name, MAX_TABLE_BYTES) or ""
        if text.startswith("version https://git-lfs"):
            return Dataset(name, "")
        return Dataset(name, text, parse_table(text, context.project.path(name)))
    except TooLargeError:
        return Dataset(name, "")
    except InputError as error:
        return Dataset(name, "", None, error)


def _each_table(context: GateContext, check: Callable[[Table], Iterator[Finding]]) -> Observations:
    for name, text, table, error in context.once(_datasets):
        if error:
            yield unreadable(error)
        elif table is None:
            yield Open(name, "", f"{name} was not read: too large, or not CSV")
        else:
            yield from check(table)
            size = f"{name} has {counted(len(table.rows), 'row')}"
            yield Open(name, text, "; ".join([size, *table.left_out[:5]]))


def input_sanity(context: GateContext) -> Observations:
    yield from _unread_files(context)
    yield from _each_table(context, _insane_values)


def _unread_files(context: GateContext) -> Iterator[Finding]:
    """What no other gate can tell is its own, and so would pass unseen."""
    if context.project.is_hollow:
        message = "The research folder is a link or a submodule, so its files cannot be checked."
        yield fault(context.project.folder, None, message, "Commit it as a real folder.")
    for document in context.documents.named(lambda name: bool(_OF_NO_GATE.search(name))):
        if document.error:
            yield unreadable(document.error)


def _insane_values(table: Table) -> Iterator[Finding]:
    if not table.rows:
        yield fault(table.name, 1, "The table has no rows.", "Export it again, or remove it.")
    for at, name in enumerate(table.header.cells):
        bad = [row for row in table.rows if row.cells[at].lower() in _NOT_FINITE]
        if not bad:
            continue
        others = {row.cells[at] for row in table.rows} - {row.cells[at] for row in bad}
        if all(map(_is_number, others)):  # in a column of names, Nan is one
            message = f"Column {name} has {counted(len(bad), 'value')} such as {bad[0].cells[at]}."
            fix = "Find the step that made them. Leave a cell empty if its value is unknown."
            yield fault(table.name, bad[0].line, message, fix, about=name)


def _is_number(cell: str) -> bool:
    try:
        return is_missing(cell) or parse_number(cell) is not None
    except ValueError as error:
        return isinstance(error, AmbiguousNumberError)


def data_shape(context: GateContext) -> Observations:
    yield from _each_table(context, lambda table: _misshapen(table, context.once(_dictionary)))
    tables = [dataset.table for dataset in context.once(_datasets) if dataset.table]
    yield from _leaks([*tables, *_splits_read_by_runs(context, tables)])
    if not tables:
        return
    for name in context.notebook.config.required_columns:
        if all(table.find(name) is None for table in tables):
            message = f"No table has the required column {name}."
            yield fault(tables[0].name, 1, message, "Add it, or change dq1.required_columns.")


def _splits_read_by_runs(context: GateContext, known: list[Table]) -> Iterator[Table]:
    """Training and test tables count wherever they lie."""
    snapshot = context.project.snapshot
    inputs = {path for run in run_folders(context) for path in run.inputs}
    for path in sorted(inputs - {table.name for table in known}):
        if _SPLIT.search(path) and path.lower().endswith((".csv", ".tsv")):
            with suppress(InputError):  # data that is ignored or large is not the gates' to read
                yield parse_table(decode_text(snapshot.read(path, MAX_TABLE_BYTES), path), path)


def _leaks(tables: list[Table]) -> Iterator[Finding]:
    for train, test in _splits(tables):
        if leaked := leaked_rows(train, test):
            count = f"{len(leaked):,} of {counted(len(test.rows), 'test row')}"
            message = f"The training rows of {posixpath.basename(train.name)} include {count}."
            fix = "Split the data again so that no row is in both, and train again."
            yield fault(test.name, leaked[0].line, message, fix, about="overlap")


def _splits(tables: list[Table]) -> Iterator[tuple[Table, Table]]:
    """Tables whose paths differ only by `train` and `test`, and the parts of a `split` column."""
    parts: dict[str, dict[str, Table]] = {}
    for table in tables:
        if found := _SPLIT.search(table.name):
            parts.setdefault(_SPLIT.sub("", table.name), {})[found[1].lower()] = table
        if own := _parts_by_column(table):
            parts.setdefault(table.name, {}).update(own)
    for split in parts.values():
        if train := split.pop("train", None):
            for held_out in split.values():
                yield train, held_out


def _parts_by_column(table: Table) -> dict[str, Table]:
    at = table.find("split", "set", "subset", "partition")
    if at is None:
        return {}
    rows: dict[str, list[Row]] = {}
    for row in table.rows:
        if found := _SPLIT.fullmatch(row.cells[at]):
            rows.setdefault(found[1].lower(), []).append(row)
    return {part: table.only(own) for part, own in rows.items()}


def _misshapen(table: Table, dictionary: dict[str, Column]) -> Iterator[Finding]:
    for name, count in Counter(table.header.cells).items():
        if count > 1:
            message = f"Several columns are called {name!r}."
            yield fault(table.name, table.header.line, message, "Give each its own name.")
    for at, name in enumerate(table.header.cells):
        declared = dictionary.get(column_key(name), Column("", "")).type
        if column_key(name) == "id" or "unique" in declared.lower():
            yield from _repeated_id(table, at)
        if _NUMERIC.match(declared):
            cells = {row.cells[at] for row in table.rows}
        else:
            cells = set()
        if wrong := {cell for cell in cells if not _is_number(cell)}:
            row = next(row for row in table.rows if row.cells[at] in wrong)
            message = f"Column {name} is declared {declared}, but holds {row.cells[at][:40]!r}."
            fix = "Correct the value, or the type in the data dictionary."
            yield fault(table.name, row.line, message, fix, about=f"type of {name}")


def _repeated_id(table: Table, at: int) -> Iterator[Finding]:
    seen, name = set(), table.header.cells[at]
    for row in table.rows:
        if row.cells[at] in seen or not row.cells[at]:
            message = f"Column {name} has a repeated or empty id: {row.cells[at][:40]!r}."
            fix = "Remove the copy. If rows share ids on purpose, name the column for what it is."
            yield fault(table.name, row.line, message, fix, about=f"ids in {name}")
            return
        seen.add(row.cells[at])


def _dictionary(context: GateContext) -> dict[str, Column]:
    """By `column_key`. It is a table in Markdown or CSV, or a list of `name: meaning`."""
    columns = {}
    for name, text in context.texts("*data-dictionary*.md", "*data-dictionary*.csv").items():
        for cells in _dictionary_rows(text, context.project.path(name)):
            row = Record(cells, name)
            column = row.text("column", "name", "field", "variable") or next(iter(cells.values()))
            meaning = row.text("meaning", "description", "definition", "notes")
            if not is_blank(column) or len(column) == 1:
                columns[column_key(column)] = Column(row.text("dtype", "type"), meaning)
    return columns


def _dictionary_rows(text: str, path: str) -> Iterator[dict[str, str]]:
    if path.lower().endswith(".csv"):
        table = parse_table(text, path)
        yield from (dict(zip(table.header.cells, row.cells, strict=True)) for row in table.rows)
        return
    for section in read_outline(text, path):
        yield from (cells for _, cells in read_rows(section))
        for found in filter(None, map(_DESCRIBED.match, section.lines)):
            yield {"column": found[1], "meaning": found[2].strip("* ")}


def data_dictionary(context: GateContext) -> Observations:
    dictionary, datasets = context.once(_dictionary), context.once(_datasets)
    if not dictionary and not (datasets and run_folders(context)):
        return
    described = {key for key, column in dictionary.items() if column.meaning}
    for name, _, table, error in datasets:
        if table:
            line, header = table.header
        else:
            line, header = 1, []
        if error:
            yield unreadable(error)
        for column in (cell for cell in header if cell and column_key(cell) not in described):
            message = f"Column {column} has no meaning in the data dictionary."
            fix = "Add a row with its Column, Type and Meaning to data-dictionary.md."
            yield fault(context.project.path(name), line, message, fix)
    names = listed([dataset.name for dataset in datasets], 2) or "data kept elsewhere"
    note = f"{counted(len(described), 'column')} described, for {names}"
    yield Open("data-dictionary", repr(sorted(dictionary.items())), note)
