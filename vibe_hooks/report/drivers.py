"""What drove the score: each metric's band, what it cost, and the files behind it."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

from vibe_hooks.git.commits import GENERATED
from vibe_hooks.history.measure import Measurement
from vibe_hooks.signals import stretches
from vibe_hooks.signals.metrics import BURST, gaps
from vibe_hooks.signals.score import band
from vibe_hooks.signals.survival import settled
from vibe_hooks.text import counted

_MOST_FILES = 5

_Evidence = tuple[str, Counter[str]]


@dataclass(frozen=True)
class Driver:
    """A metric of the score. `cost` is what it took off; the costs and the score sum to 1."""

    metric: str
    value: float | None
    band: str | None
    weight: float
    cost: float | None
    reason: str
    files: tuple[str, ...]


def drivers(found: Measurement, weights: Mapping[str, float], by_path: bool) -> list[Driver]:
    """The costliest first, and those without data last."""
    evidence = {
        "file_churn": _churn(found),
        "time_spiral": _bursts(found),
        "velocity_anomaly": _velocity(found, by_path),
        "code_stability": _stability(found),
    }
    values = {name: getattr(found.score, name) for name in evidence}
    total = sum(weights[name] for name, value in values.items() if value is not None)
    result = []
    for name, (reason, files) in evidence.items():
        value, weight = values[name], weights[name]
        worst = tuple(path for path, _ in (+files).most_common(_MOST_FILES))
        if value is None:
            result.append(Driver(name, None, None, weight, None, reason, worst))
        else:
            cost = weight / total * (1 - value)
            result.append(Driver(name, value, _band(name, value), weight, cost, reason, worst))
    return sorted(result, key=lambda driver: (driver.cost is None, -(driver.cost or 0)))


def _band(metric: str, value: float) -> str:
    if metric != "file_churn":
        return band(value)
    value = round(value, 2)  # as it is shown
    reached = (value > 0.90, value >= 0.75, value >= 0.60, True)
    return ("elite", "high", "medium", "low")[reached.index(True)]


def _churn(found: Measurement) -> _Evidence:
    churned = Counter({file.path: len(file.commits) for file in found.files if file.churned})
    if not found.files:
        return "no file was touched, other than generated ones", churned
    files = counted(len(found.files), "file")
    return f"{len(churned):,} of {files} touched 3 times in an hour", churned


def _bursts(found: Measurement) -> _Evidence:
    seconds = gaps(found.commits)
    if not seconds:
        return "needs two commits by one author", Counter()
    hurried = Counter(
        change.path
        for own in stretches.by_author(found.commits)
        for before, commit in pairwise(own)
        if commit.time - before.time < BURST
        for change in commit.changes
        if change.kind != GENERATED
    )
    short = sum(gap < BURST for gap in seconds)
    return f"{short:,} of {counted(len(seconds), 'gap')} between commits under 5 min", hurried


def _velocity(found: Measurement, by_path: bool) -> _Evidence:
    present, usual = stretches.velocity(found.commits), found.velocity_baseline
    if by_path:
        reason = "has no baseline for single paths"
    elif present is None or usual is None:
        days = stretches.BASELINE_ACTIVE_DAYS, stretches.BASELINE_DAYS
        reason = "needs {} active days in the {} before".format(*days)
    else:
        low, high = max(0, usual.mean - usual.deviation), usual.mean + usual.deviation
        span = " to ".join(dict.fromkeys((f"{low:.1f}", f"{high:.1f}")))
        reason = f"{present:.1f} commits an hour; usually {span}. The usual pace scores 0.82"
    return reason, Counter()


def _stability(found: Measurement) -> _Evidence:
    gone: Counter[str] = Counter()
    added = 0
    for writing in settled(found.writings, found.now):
        gone[writing.path] += writing.added - writing.surviving
        added += writing.added
    if not added:
        return "needs lines that are 1 to 7 days old", gone
    return f"{gone.total():,} of {counted(added, 'line')} aged 1 to 7 days gone", gone
