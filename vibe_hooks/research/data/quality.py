"""The data-quality gates DQ1 to DQ4, judged from a summary. `summary` makes one of a CSV."""

import math
import statistics
from collections.abc import Callable, Mapping
from typing import Any

from vibe_hooks.errors import InputError
from vibe_hooks.inputs.record import Record, column_key, is_blank
from vibe_hooks.inputs.remarks import remark
from vibe_hooks.research.checks import Check
from vibe_hooks.research.files.tree import lower_is_better
from vibe_hooks.research.schemas.domain import DomainConfig
from vibe_hooks.text import counted, listed

#: The keys by which a summary shows which gate it is for.
KEYS = {
    "DQ1": ("features", "cross_checks"),
    "DQ2": ("model_metric", "baseline_metric", "fold_metrics", "feature_importances"),
    "DQ3": ("metric_value", "plausible_min", "plausible_max", "seed_results"),
    "DQ4": ("reported_numbers", "source_numbers", "alternative_explanations"),
}


def gates_of(summary: Mapping[str, Any]) -> list[str]:
    """The gates whose keys a summary has."""
    record = Record(summary, "")
    return [gate for gate, keys in KEYS.items() if record.has(*keys)]


def check_data(gate: str, summary: Any, name: str, config: DomainConfig) -> list[Check]:
    """What a gate needs and the summary lacks fails; an optional part is left unchecked.

    Raises `InputError` for a value of the wrong kind.
    """
    if summary not in (None, []) and not isinstance(summary, dict):
        raise InputError(name, None, "not a summary", f"Give it {', '.join(KEYS[gate])}.")
    return _GATES[gate](Record(summary or {}, name), config)


def _absent(check: str, what: str, *, needed: bool = True) -> Check:
    if needed:
        return Check(check, False, f"no {what} given")
    return Check(check, None, f"no {what} given")


def _none_flagged(check: str, flagged: list[str], fault: str) -> Check:
    return Check(check, not flagged, f"{fault}: {listed(flagged) or 'none'}", flagged)


def _named(summary: Record, key: str, value_key: str) -> list[Record]:
    """Items given as a list of mappings, as a list of values, or by name."""
    given = summary.get(key)
    if not isinstance(given, dict):
        given = {f"#{number}": item for number, item in enumerate(summary.items(key), 1)}
    items = []
    for place, item in given.items():
        if not isinstance(item, dict):
            item = {value_key: item}
        items.append(_item(summary, place, item))
    return items


def _item(summary: Record, place: str, values: dict[str, Any]) -> Record:
    # Not `Record.text`: a feature may well be called `x` or `none`.
    names = (
        str(v).strip() for k, v in values.items() if column_key(k) in ("name", "feature", "field")
    )
    return Record(values, summary.path, None, next(names, "") or place)


def _series(summary: Record, key: str) -> list[float]:
    items = _named(summary, key, "value")
    values = [item.number("value", "metric", "metric_value", "result", "score") for item in items]
    if None in values:
        remark(summary.path, None, f"{values.count(None)} of {key} are left out: no value.")
    return [value for value in values if value is not None]


def _each(
    check: str, items: list[Record], key: str, fits: Callable[[float], bool], fault: str
) -> Check:
    """NaN fits no limit."""
    values = [(item.label, item.number(key)) for item in items]
    stated = [(label, value) for label, value in values if value is not None]
    if not stated:
        return _absent(check, key, needed=False)
    result = _none_flagged(check, [label for label, value in stated if not fits(value)], fault)
    unknown = [label for label, value in values if value is None]
    detail = result.detail
    if unknown:
        detail += f" (not known for {listed(unknown)})"
    return Check(check, result.passed, detail, result.flagged)


def _extraction(summary: Record, config: DomainConfig) -> list[Check]:
    features = _named(summary, "features", "name")
    label = summary.get("label")
    columns, label_name = list(features), "the label"
    if isinstance(label, dict):
        columns.append(_item(summary, "label", label))
        label_name = columns[-1].label
    missing = config.thresholds["dq1_max_missing_frac"]
    leak = config.thresholds["dq1_max_label_corr"]
    sparse = f"over {missing:.0%} missing"
    leaking = f"over {leak:g} with {label_name}"
    measured = [
        _each("zero_variance", columns, "variance", lambda v: 0 < v < math.inf, "constant"),
        _each("high_missing", columns, "missing_frac", lambda v: 0 <= v <= missing, sparse),
        _each("label_leakage", features, "label_correlation", lambda v: abs(v) <= leak, leaking),
    ]
    checks = [_has_data(summary, features, measured, config), *measured, _counts(summary, features)]
    crossed = _named(summary, "cross_checks", "match")
    apart = [item.label for item in crossed if not item.flag("match")]
    if crossed:
        checks.append(_none_flagged("cross_check", apart, "at odds with the metadata"))
    else:
        checks.append(_absent("cross_check", "cross_checks", needed=False))
    if config.required_columns:
        present = {column_key(column.label) for column in columns}
        lacking = [name for name in config.required_columns if column_key(name) not in present]
        checks.append(_none_flagged("required_columns", lacking, "absent"))
    return checks


def _has_data(
    summary: Record, features: list[Record], measured: list[Check], config: DomainConfig
) -> Check:
    samples, least = summary.number("n_samples"), config.thresholds["dq1_min_samples"]
    if samples is not None and not samples >= least:
        return Check("has_data", False, f"{samples:g} samples; {least:g} needed")
    if not features or all(check.passed is None for check in measured):
        return _absent("has_data", "features with a variance or a missing_frac")
    if samples is None and least > 1:
        return _absent("has_data", "n_samples")
    detail = counted(len(features), "feature")
    if samples is not None:
        detail += f", {samples:,.0f} samples"
    return Check("has_data", True, detail)


def _counts(summary: Record, features: list[Record]) -> Check:
    wrong, compared = [], False
    for noun, fallback in (("samples", None), ("features", len(features))):
        expected, found = summary.number(f"expected_n_{noun}"), summary.number(f"n_{noun}")
        if expected is None:
            continue
        compared = True
        if found is None:
            found = fallback
        if found is None:
            wrong.append(f"{expected:,.0f} {noun} expected, and their number is not given")
        elif found != expected:
            wrong.append(f"{expected:,.0f} {noun} expected, {found:,.0f} found")
    if not compared:
        return _absent("count_match", "expected count", needed=False)
    return Check("count_match", not wrong, "; ".join(wrong) or "as expected")


def _training(summary: Record, config: DomainConfig) -> list[Check]:
    falls = summary.flag("lower_is_better")
    if falls is None and summary.flag("higher_is_better") is not None:
        falls = not summary.flag("higher_is_better")
    if falls is None:
        falls = lower_is_better(summary.text("metric_name", "metric"), config)
    sign, better = 1, "higher"
    if falls:
        sign, better = -1, "lower"
    model = summary.number("model_metric", "test_metric")
    baseline = summary.number("baseline_metric")
    if model is None:
        beats = _absent("beats_baseline", "model_metric")
    elif baseline is None:
        beats = _absent("beats_baseline", "baseline_metric")
    else:
        detail = f"{model:g} against {baseline:g}; {better} is better"
        beats = Check("beats_baseline", 0 < sign * (model - baseline) < math.inf, detail)
    return [
        beats,
        _dominance(summary, config.thresholds["dq2_max_feature_importance_frac"]),
        _stability(_series(summary, "fold_metrics"), config.thresholds["dq2_min_cv_stability"]),
        _gap(summary, sign, config.thresholds["dq2_max_train_test_gap"]),
    ]


def _dominance(summary: Record, limit: float) -> Check:
    items = _named(summary, "feature_importances", "importance")
    # Importances that add up to more than 1 are counts or percentages. Fewer may be the top few.
    total = max(1.0, round(sum(abs(item.number("importance") or 0) for item in items), 1))
    fault = f"over {limit:.0%} of the importance"
    return _each("no_dominance", items, "importance", lambda v: abs(v) / total <= limit, fault)


def _stability(folds: list[float], limit: float) -> Check:
    if len(folds) < 2:
        return Check("fold_stability", False, f"{len(folds)} in fold_metrics; 2 needed")
    if not all(abs(fold) < 1e150 for fold in folds):
        return Check("fold_stability", False, "a fold's metric is not finite")
    mean = abs(statistics.fmean(folds))
    spread = math.inf
    if mean:
        spread = statistics.stdev(folds) / mean
    detail = f"{len(folds)} folds vary by {spread:.3f} of their mean; under {limit:g} needed"
    return Check("fold_stability", spread < limit, detail)


def _gap(summary: Record, sign: int, limit: float) -> Check:
    train, test = summary.number("train_metric"), summary.number("test_metric", "model_metric")
    if train is None or test is None:
        return _absent("no_leakage", "train_metric and test_metric", needed=False)
    # A metric beyond 0 to 1 has a unit, so its gap is taken as a share.
    gap = round(sign * (train - test) / max(1.0, abs(train), abs(test)), 12)
    return Check("no_leakage", gap < limit, f"train-test gap {gap:.3f}; under {limit:g} needed")


def _calibration(summary: Record, config: DomainConfig) -> list[Check]:
    value, size = summary.number("metric_value"), summary.number("sample_size", "n_samples", "n")
    low, high = summary.number("plausible_min"), summary.number("plausible_max")
    if low is None:
        low = 0
    if high is None:
        high = 1
    margin = config.thresholds["dq3_perfect_threshold"]
    least = config.thresholds["dq3_min_sample_size"]
    if value is None:
        checks = [_absent("plausible_range", "metric_value")]
    else:
        distance = round(min(abs(value), abs(value - 1)), 12)
        plausible = f"{value:g}; {low:g} to {high:g} is plausible"
        imperfect = f"{distance:g} from 0 or 1; {margin:g} needed"
        checks = [
            Check("plausible_range", low <= value <= high, plausible),
            Check("not_perfect", distance >= margin, imperfect),
        ]
    if size is None:
        checks.append(_absent("adequate_sample", "sample_size"))
    else:
        checks.append(Check("adequate_sample", size >= least, f"n = {size:g}; {least:g} needed"))
    seeds = sum(map(_is_result, _named(summary, "seed_results", "value")))
    return [*checks, Check("reproducible", seeds >= 2, f"{seeds} in seed_results; 2 needed")]


def _is_result(seed: Record) -> bool:
    value = seed.number("value")
    if value is not None:
        return math.isfinite(value)
    return not seed.has("value") and bool(seed.values)


def _finding(summary: Record, config: DomainConfig) -> list[Check]:
    others = [item for item in summary.items("alternative_explanations") if not is_blank(item)]
    return [
        _numbers_match(summary, config.thresholds["dq4_number_tolerance"]),
        _sample_size(summary),
        Check("alternatives", bool(others), f"{len(others)} in alternative_explanations; 1 needed"),
        _terminology(summary),
    ]


def _numbers_match(summary: Record, tolerance: float) -> Check:
    reported, source = summary.part("reported_numbers"), summary.part("source_numbers")
    if not reported.values:
        return _absent("numbers_match", "reported_numbers")
    wrong = []
    for key in reported.values:
        said, known = reported.number(key), source.number(key)
        if said is None or known is None or not round(abs(said - known), 12) <= tolerance:
            wrong.append(
                f"{key} is {reported.text(key) or 'empty'}, source {source.text(key) or 'none'}"
            )
    return _none_flagged("numbers_match", wrong, "differing from the source")


def _sample_size(summary: Record) -> Check:
    size = summary.get("sample_size_reported", "sample_size")
    if isinstance(size, int | float):
        is_reported = size > 0
    else:
        is_reported = bool(summary.flag("sample_size_reported"))
    if is_reported:
        return Check("sample_size", True, "reported")
    return Check("sample_size", False, "sample_size_reported is not true")


def _terminology(summary: Record) -> Check:
    if not summary.has("terminology_issues"):
        return _absent("terminology", "terminology_issues", needed=False)
    terms = [str(item) for item in summary.items("terminology_issues")]
    return _none_flagged("terminology", terms, "inconsistent terms")


_GATES = {"DQ1": _extraction, "DQ2": _training, "DQ3": _calibration, "DQ4": _finding}
