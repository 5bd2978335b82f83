"""What the harness found in a table, as the fields that are printed and saved."""

from typing import Any

from vibe_hooks.research.data.columns import Variable
from vibe_hooks.research.data.estimation import Estimation, Fitted
from vibe_hooks.research.data.sample import StudyData
from vibe_hooks.research.data.saved import DIGEST, digest_of_fields
from vibe_hooks.research.data.verdict import LEVELS, SIGNIFICANCE

MAX_IMBALANCE = 0.25


def result_fields(found: Estimation, table: str, table_digest: str) -> dict[str, Any]:
    """Figures are cut to eight digits, so that another machine saves the same file."""
    analysis, fitted = found.sample.analysis, found.fitted
    estimates = {}
    for level, estimate in fitted.estimates.items():
        estimates[level] = {key: _cut(value) for key, value in estimate._asdict().items()}
    fields = {
        "verdict": found.verdict.verdict,
        "reason": found.verdict.reason,
        "kept": dict(zip(LEVELS[1:], map(_cut, found.verdict.kept), strict=True)),
        **{level: estimates[level]["effect"] for level in LEVELS},
        "ratio": False,
        "meaning": meaning(found.sample),
        "exposure": analysis.exposure,
        "outcome": analysis.outcome,
        "adjust": list(analysis.adjust),
        "about": analysis.about,
        "randomised": analysis.randomised,
        "options": {
            "categorical": list(analysis.categorical),
            "numeric": list(analysis.numeric),
            "cluster": analysis.cluster,
            "independent": analysis.independent,
            "decimal": analysis.decimal,
        },
        "rows": len(found.sample.rows),
        "columns": _columns(found),
        **_method(fitted),
        "estimates": estimates,
        "matching": {
            "method": "exact on categories and on quantile bins of numbers",
            "on": fitted.matching.on,
            "strata": fitted.matching.strata,
            "balanced": fitted.matching.imbalance <= MAX_IMBALANCE,
            "largest_difference": round(fitted.matching.imbalance, 4),
        },
        "placebo": _placebo(fitted),
        "inputs": {table: table_digest},
    }
    return fields | {DIGEST: digest_of_fields(fields)}


def meaning(sample: StudyData) -> str:
    """What an effect measures: `change in pain for arm treated against control`."""
    exposure, outcome = sample.exposure, sample.outcome
    changed = outcome.name
    if outcome.levels:
        changed = f"the share with {outcome.name} {outcome.levels[1]}"
    if exposure.levels:
        baseline, other = exposure.levels
        return f"change in {changed} for {exposure.name} {other} against {baseline}"
    return f"change in {changed} per {exposure.name}"


def _method(fitted: Fitted) -> dict[str, Any]:
    clustering = fitted.reading.clustering
    if clustering is None:
        return {"method": "least squares with HC3 standard errors", "clusters": None}
    return {
        "method": f"least squares with standard errors clustered by {clustering.name}",
        "clusters": {"column": clustering.name, "count": clustering.size},
    }


def _placebo(fitted: Fitted) -> dict[str, Any] | None:
    if fitted.placebo is None:
        return None
    return {
        "shuffles": fitted.placebo.shuffles,
        "p_value": _cut(fitted.placebo.p_value),
        "passed": fitted.placebo.p_value <= SIGNIFICANCE,
    }


def _columns(found: Estimation) -> list[dict[str, Any]]:
    sample = found.sample
    roles = [("exposure", sample.exposure), ("outcome", sample.outcome)]
    for confounder in sample.confounders_with_codes(found.fitted.reading.codes):
        roles.append(("confounder", confounder))
    if sample.cluster:
        roles.append(("cluster", sample.cluster))
    return [_column(role, variable, sample) for role, variable in roles]


def _column(role: str, variable: Variable, sample: StudyData) -> dict[str, Any]:
    """The other columns' categories are only counted, since they may be people's names or ids."""
    fields: dict[str, Any] = {
        "name": variable.name,
        "role": role,
        "read_as": "numbers",
        "count": None,
        "categories": None,
        "missing": sample.missing[variable.name],
    }
    if variable.levels:
        fields |= {"read_as": "categories", "count": len(variable.levels)}
    if variable.levels and role in ("exposure", "outcome"):
        fields["categories"] = list(variable.levels)
    return fields


def _cut(value: float) -> float:
    if isinstance(value, int):
        return value
    return float(f"{value:.8g}")
