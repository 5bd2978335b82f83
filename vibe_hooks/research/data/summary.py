"""Turns a CSV into the summary that a data-quality gate judges."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vibe_hooks.errors import InputError
from vibe_hooks.inputs.numbers import is_missing, parse_number
from vibe_hooks.inputs.table import Table
from vibe_hooks.text import listed

_LABELS = ("label", "target", "y", "outcome", "class")
_NAMES = ("name", "feature", "key", "metric")
_WITH_UNIT = re.compile(r"(.*\d) ?([^\W\d_]{1,5}(?:/[^\W\d_]{1,5})?)")
# With fewer rows to a category, a column of ids would predict any label.
_MIN_ROWS_A_CATEGORY = 4


class _Column(NamedTuple):
    """NaN marks a missing value. Categories are numbered from 0."""

    values: NDArray[np.float64]
    is_category: bool


def gate_of(table: Table) -> str:
    """Results by fold, seed or number have telling columns; anything else is extracted data."""
    telling = {"DQ2": ("baseline_metric",), "DQ3": ("metric_value",), "DQ4": ("reported",)}
    return next((gate for gate, names in telling.items() if table.find(*names) is not None), "DQ1")


def summarize(table: Table, gate: str, label: str | None, ignored: Sequence[str]) -> dict[str, Any]:
    if gate == "DQ1":
        if table.find("name", "feature") is not None and table.find("variance") is not None:
            return {"features": _described_features(table)}
        return _extracted(table, label, ignored)
    return {"DQ2": _folds, "DQ3": _seeds, "DQ4": _reported}[gate](table)


def _numbers(table: Table, *names: str) -> list[float]:
    at = table.find(*names)
    found = [] if at is None else [table.number(row, at) for row in table.rows]
    return [number for number in found if number is not None]


def _texts(table: Table, *names: str) -> list[str]:
    at = table.find(*names)
    return [] if at is None else [r.cells[at] for r in table.rows if not is_missing(r.cells[at])]


def _mean(table: Table, *names: str) -> float | None:
    numbers = _numbers(table, *names)
    return sum(numbers) / len(numbers) if numbers else None


def _described_features(table: Table) -> list[dict[str, Any]]:
    columns = {key: table.find(key) for key in ("variance", "missing_frac", "label_correlation")}
    return [
        {"name": row.cells[table.find("name", "feature") or 0]}
        | {key: table.number(row, at) for key, at in columns.items() if at is not None}
        for row in table.rows
    ]


def _folds(table: Table) -> dict[str, Any]:
    return {
        "metric_name": next(iter(_texts(table, "metric_name", "metric")), None),
        "model_metric": _mean(table, "model_metric", "test_metric"),
        "fold_metrics": _numbers(table, "model_metric", "test_metric"),
    } | {key: _mean(table, key) for key in ("baseline_metric", "train_metric", "test_metric")}


def _seeds(table: Table) -> dict[str, Any]:
    return {
        "seed_results": _numbers(table, "metric_value"),
        "sample_size": min(_numbers(table, "sample_size", "n"), default=None),
    } | {key: _mean(table, key) for key in ("metric_value", "plausible_min", "plausible_max")}


def _reported(table: Table) -> dict[str, Any]:
    name = table.find(*_NAMES)
    summary: dict[str, Any] = {
        "sample_size_reported": min(_numbers(table, "sample_size", "n"), default=None),
        "alternative_explanations": _texts(table, "alternative_explanations", "alternative"),
    }
    rows = {
        f"{'' if name is None else r.cells[name]} (line {r.line})".strip(): r for r in table.rows
    }
    for side in ("reported", "source"):
        if (at := table.find(side)) is not None:
            summary[f"{side}_numbers"] = {key: table.number(row, at) for key, row in rows.items()}
    return summary


def _position(table: Table, name: str) -> int:
    at = table.find(name)
    if at is None:
        fix = f"Choose from {listed(table.header.cells, 20)}."
        raise InputError(table.name, table.header.line, f"no column {name}", fix)
    return at


def _extracted(table: Table, label: str | None, ignored: Sequence[str]) -> dict[str, Any]:
    if not table.rows:
        return {"n_samples": 0}
    names = table.header.cells
    label_at = _position(table, label) if label else table.find(*_LABELS)
    left_out = {label_at, *(_position(table, name) for name in ignored)}
    left_out |= set() if names[0] else {0}  # the index that pandas and R write
    target = None if label_at is None else _column(table, label_at)
    features = []
    for at, name in enumerate(names):
        if at not in left_out:
            column = _column(table, at)
            related = target and _association(column, target)
            features.append(_described(name, column) | {"label_correlation": related})
    summary: dict[str, Any] = {"features": features, "n_samples": len(table.rows)}
    if target is not None and label_at is not None:
        summary["label"] = _described(names[label_at], target)
    return summary


def _described(name: str, column: _Column) -> dict[str, Any]:
    known = column.values[~np.isnan(column.values)]
    # Scaled, so that neither huge nor tiny values lose it. Only its being above 0 is judged.
    variance = float(_scaled(known).var()) if _varies(known) else 0.0
    missing = (len(column.values) - len(known)) / len(column.values)
    return {"name": name or "(unnamed)", "variance": variance, "missing_frac": missing}


def _column(table: Table, at: int) -> _Column:
    """A column that is mostly numbers must be all numbers: one slip must not make it text."""
    cells = [None if is_missing(row.cells[at]) else row.cells[at] for row in table.rows]
    present = _without_unit([cell for cell in cells if cell])

    @cache
    def number(cell: str) -> float | None:
        with suppress(ValueError):
            return parse_number(present[cell], table.decimal)
        return None

    readable = sum(number(cell) is not None or _is_grouped(cell) for cell in cells if cell)
    if readable * 2 <= sum(map(bool, cells)):
        return _categories([row.cells[at] for row in table.rows])
    for row, cell in zip(table.rows, cells, strict=True):
        if cell and number(cell) is None:
            table.number(row, at)  # raises, with the line and the fix
    return _Column(np.array([number(cell) if cell else None for cell in cells], dtype=float), False)


def _categories(cells: list[str]) -> _Column:
    codes: dict[str, int] = {}
    coded = []
    for cell in cells:
        name = unicodedata.normalize("NFKC", cell).casefold().rstrip(".")
        absent = is_missing(cell) and name not in ("none", "nil")  # a treatment may be `none`
        coded.append(np.nan if absent else codes.setdefault(name, len(codes)))
    return _Column(np.array(coded, dtype=float), True)


def _is_grouped(cell: str) -> bool:
    return bool(re.fullmatch(r"-?\d{1,3},\d{3}", cell))


def _without_unit(cells: list[str]) -> dict[str, str]:
    """Each cell's number, if all of them end in the same unit; else the cell itself."""
    first = _WITH_UNIT.fullmatch(cells[0][:80]) if cells else None
    unit = first[2] if first and all(cell.endswith(first[2]) for cell in cells) else ""
    return {cell: cell.removesuffix(unit) for cell in cells}


def _varies(values: NDArray[np.float64]) -> bool:
    return bool(len(values) and values.min() < values.max())


def _scaled(values: NDArray[np.float64]) -> NDArray[np.float64]:
    scaled = values / float(np.abs(values).max())
    return scaled - float(scaled.mean())


def _association(first: _Column, second: _Column) -> float | None:
    """Pearson's r; with categories, the correlation ratio or Cramer's V. None if too sparse."""
    both = ~(np.isnan(first.values) | np.isnan(second.values))
    numeric, grouped = [], []
    for column in (first, second):
        values = column.values[both]
        if len(values) < 3 or not _varies(values):
            return None
        codes = np.unique(values, return_inverse=True)[1]
        if not column.is_category or codes.max() == 1:
            numeric.append(_scaled(values))
        elif (codes.max() + 1) * _MIN_ROWS_A_CATEGORY > len(values):
            return None
        else:
            grouped.append(codes)
    if not grouped:
        return float(np.corrcoef(numeric[0], numeric[1])[0, 1])
    if numeric:
        between = np.bincount(grouped[0], numeric[0]) ** 2 / np.bincount(grouped[0])
        return float(np.sqrt(between.sum() / (numeric[0] ** 2).sum()))
    (rows, columns), counts = np.unique(np.array(grouped), axis=1, return_counts=True)
    expected = np.bincount(grouped[0])[rows] * np.bincount(grouped[1])[columns]
    return float(np.sqrt(max(0, (counts**2 / expected).sum() - 1) / min(rows.max(), columns.max())))
