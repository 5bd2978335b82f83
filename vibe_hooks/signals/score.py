"""The Vibe Score: four metrics from 0 to 1, higher is better, and their weighted mean."""

from collections.abc import Mapping
from dataclasses import dataclass

WEIGHTS: Mapping[str, float] = {
    "file_churn": 0.30,
    "time_spiral": 0.25,
    "velocity_anomaly": 0.20,
    "code_stability": 0.25,
}


@dataclass(frozen=True)
class Score:
    """The Vibe Score and its metrics. If one is None, it rests on the others, provisionally."""

    value: float | None
    band: str | None
    provisional: bool
    file_churn: float | None
    time_spiral: float | None
    velocity_anomaly: float | None
    code_stability: float | None


def band(value: float) -> str:
    """That of the value as it is shown, with two decimals."""
    floors = ((0.85, "elite"), (0.70, "high"), (0.50, "medium"))
    return next((name for floor, name in floors if round(value, 2) >= floor), "low")


def combine(metrics: Mapping[str, float | None], weights: Mapping[str, float] = WEIGHTS) -> Score:
    """Weigh the metrics, which are keyed like `WEIGHTS`."""
    known = {name: value for name in WEIGHTS if (value := metrics.get(name)) is not None}
    total = sum(weights[name] for name in known)
    values = [known.get(name) for name in WEIGHTS]
    if not total:
        return Score(None, None, True, *values)
    value = sum(weights[name] * known[name] for name in known) / total
    return Score(value, band(value), len(known) < len(WEIGHTS), *values)
