"""`domain-config.yaml`: a field's own thresholds, reviewer's checklist and seeded faults."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from vibe_hooks.errors import InputError
from vibe_hooks.inputs.structured import line_of, parse_structured

#: Each stands under `thresholds`, at any depth, and has this default.
THRESHOLDS = {
    "dq1_max_missing_frac": 0.5,
    "dq1_max_label_corr": 0.95,
    "dq1_min_samples": 1,
    "dq2_min_cv_stability": 0.5,
    "dq2_max_feature_importance_frac": 0.5,
    "dq2_max_train_test_gap": 0.3,
    "dq3_perfect_threshold": 0.001,
    "dq3_min_sample_size": 30,
    "dq4_number_tolerance": 0.001,
    "circuit_breaker_rounds": 3,
}
_OLDER_NAMES = {
    ("dq1", "allowed_missing_fraction"): "dq1_max_missing_frac",
    ("dq1", "min_samples"): "dq1_min_samples",
}
_SECTIONS = ("thresholds", "dq_gates", "dq1", "metrics", "r2_domain", "sfi")
_COUNTS = ("_samples", "_size", "_rounds")
_SHARES = ("_frac", "_corr", "_threshold")


@dataclass(frozen=True)
class DomainConfig:
    """A field's settings, with every threshold. `minimised` names metrics that should fall."""

    path: str | None = None
    thresholds: Mapping[str, float] = field(default_factory=lambda: dict(THRESHOLDS))
    required_columns: tuple[str, ...] = ()
    checklist: tuple[str, ...] = ()
    faults: tuple[Mapping[str, Any], ...] = ()
    minimised: tuple[str, ...] = ()
    maximised: tuple[str, ...] = ()


def parse_domain_config(text: str, name: str) -> DomainConfig:
    """Sections that we have no use for are left alone; a misspelt threshold is refused."""
    document = parse_structured(text, name) or {}
    if not isinstance(document, dict):
        raise InputError(name, 1, "not a mapping of settings", "Write `key: value` lines.")

    for section in _SECTIONS:
        if not isinstance(document.get(section) or {}, dict):
            problem = f"{section} is not a mapping of settings"
            raise InputError(name, line_of(text, (section,)), problem, "Indent its keys below it.")

    def listed(kind: type, section: str, key: str) -> tuple[Any, ...]:
        part = document.get(section)
        items = (part.get(key) if isinstance(part, dict) else None) or []
        if not isinstance(items, list) or not all(isinstance(item, kind) for item in items):
            problem = f"{section}.{key} is not a list of {'text' if kind is str else 'mappings'}"
            raise InputError(name, line_of(text, (section, key)), problem, "Make it one.")
        return tuple(items)

    def metrics(direction: str) -> tuple[str, ...]:
        return tuple(
            str(metric.get("name")).lower()
            for metric in listed(dict, "metrics", "custom")
            if str(metric.get("direction")).lower().startswith(direction)
        )

    return DomainConfig(
        name,
        THRESHOLDS | _thresholds(document, text, name),
        listed(str, "dq1", "required_columns"),
        listed(str, "r2_domain", "checklist"),
        listed(dict, "sfi", "domain_faults"),
        metrics("min"),
        metrics("max"),
    )


def _thresholds(document: dict[str, Any], text: str, name: str) -> dict[str, float]:
    found = {}
    for path, value in _leaves(document, ()):
        steps = tuple(step.lower().replace("-", "_") for step in path)
        key = _OLDER_NAMES.get((steps[0], steps[-1]), steps[-1])
        if value is None or key.startswith("_"):
            continue
        if key not in THRESHOLDS:
            if steps[0] == "thresholds" and (close := _close_to(key)):
                problem = f"unknown threshold {path[-1]}"
                raise InputError(name, line_of(text, path), problem, f"Did you mean {close}?")
            continue
        low = 0
        if key.endswith(_COUNTS):
            low = 1
        high = 1
        if not key.endswith(_SHARES):
            high = 10**9
        if type(value) not in (int, float) or not low <= value <= high:
            fix = f"Give it a plain number from {low} to {high:,}."
            raise InputError(name, line_of(text, path), f"{key} has an unusable value", fix)
        found[key] = value
    return found


def _close_to(key: str) -> str | None:
    import difflib

    return next(iter(difflib.get_close_matches(key, THRESHOLDS, 1, 0.8)), None)


def _leaves(value: Any, path: tuple[str, ...]) -> list[tuple[tuple[str, ...], Any]]:
    if not isinstance(value, dict):
        return [(path, value)]
    return [leaf for key, item in value.items() for leaf in _leaves(item, (*path, key))]
