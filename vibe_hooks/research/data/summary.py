"""Turns a CSV into the summary that a data-quality gate judges."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from vibe_hooks.inputs.numbers import is_missing
from vibe_hooks.inputs.remarks import remark
from vibe_hooks.inputs.table import Table
from vibe_hooks.research.data.columns import Variable, position_of, scaled, variable_at, varies
from vibe_hooks.text import listed

_LABELS = ("label", "target", "y", "outcome", "class")
_NAMES = ("name", "feature", "key", "metric")
# With fewer rows to a category, a column of ids would predict any label.
_MIN_ROWS_A_CATEGORY = 4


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
    if at is None:
        return []
    found = {row.line: table.number(row, at) for row in table.rows}
    numbers = [number for number in found.values() if number is not None]
    if 0 < len(numbers) < len(found):
        lines = listed([str(line) for line, number in found.items() if number is None])
        remark(table.name, None, f"{table.header.cells[at]} has no value in line {lines}.")
    return numbers


def _texts(table: Table, *names: str) -> list[str]:
    at = table.find(*names)
    if at is None:
        return []
    return [row.cells[at] for row in table.rows if not is_missing(row.cells[at])]


def _mean(table: Table, *names: str) -> float | None:
    numbers = _numbers(table, *names)
    if not numbers:
        return None
    return sum(numbers) / len(numbers)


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
    rows = {}
    for row in table.rows:
        label = f"(line {row.line})"
        if name is not None:
            label = f"{row.cells[name]} {label}".strip()
        rows[label] = row
    for side in ("reported", "source"):
        if (at := table.find(side)) is not None:
            summary[f"{side}_numbers"] = {key: table.number(row, at) for key, row in rows.items()}
    return summary


def _extracted(table: Table, label: str | None, ignored: Sequence[str]) -> dict[str, Any]:
    if not table.size:
        return {"n_samples": 0}
    names = table.header.cells
    label_at = table.find(*_LABELS)
    if label:
        label_at = position_of(table, label)
    left_out = {label_at, *(position_of(table, name) for name in ignored)}
    if not names[0]:
        left_out.add(0)  # the index that pandas and R write
    target = None
    if label_at is not None:
        target = variable_at(table, label_at)
    features = []
    for at in range(len(names)):
        if at not in left_out:
            column = variable_at(table, at)
            related = None
            if target:
                related = _association(column, target)
            features.append(_described(column) | {"label_correlation": related})
    summary: dict[str, Any] = {"features": features, "n_samples": table.size}
    if target is not None:
        summary["label"] = _described(target)
    return summary


def _described(column: Variable) -> dict[str, Any]:
    known = column.values[~np.isnan(column.values)]
    variance = 0.0
    if varies(known):
        # Scaled, so that neither huge nor tiny values lose it. Only its being above 0 is judged.
        variance = float(scaled(known).var())
    missing = (len(column.values) - len(known)) / len(column.values)
    return {"name": column.name or "(unnamed)", "variance": variance, "missing_frac": missing}


def _association(first: Variable, second: Variable) -> float | None:
    """Pearson's r; with categories, the correlation ratio or Cramer's V. None if too sparse."""
    both = ~(np.isnan(first.values) | np.isnan(second.values))
    numeric, grouped = [], []
    for column in (first, second):
        values = column.values[both]
        if len(values) < 3 or not varies(values):
            return None
        codes = np.unique(values, return_inverse=True)[1]
        if not column.levels or codes.max() == 1:
            numeric.append(scaled(values))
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
