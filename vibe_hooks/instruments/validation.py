"""Whether the advice is any good, judged only on sessions that it had not learned from."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from vibe_hooks.clock import DAY
from vibe_hooks.instruments.backtest import Trial, held_out, walk_forward
from vibe_hooks.instruments.dora import Deployment
from vibe_hooks.instruments.ground_truth import (
    MIN_PAIRS,
    Correlation,
    correlations,
    rater_agreement,
    week_start,
)
from vibe_hooks.instruments.scales import mean_rating
from vibe_hooks.instruments.subgroups import (
    ABTest,
    DomainGap,
    Drift,
    ab_test,
    domain_gap,
    drift,
)
from vibe_hooks.levels import estimates
from vibe_hooks.levels.calibration import ECE_TARGET
from vibe_hooks.levels.estimates import Difference, Estimate, JudgedEstimate, judge
from vibe_hooks.levels.formula import LEVELS
from vibe_hooks.levels.model import teaching
from vibe_hooks.levels.samples import Sample

MIN_SESSIONS = 30
MILESTONES = {"first_figures": MIN_SESSIONS, "baseline": 50, "validation": 100, "production": 200}
TARGETS = {
    "accuracy": (0.80, "higher"),
    "weighted_kappa": (0.60, "higher"),
    "mae": (0.8, "lower"),
    "brier": (0.15, "lower"),
    "ece": (ECE_TARGET, "lower"),
    "confidence_ece": (ECE_TARGET, "lower"),
}
_MIN_CLUSTERS = 5
_CLUSTERINGS: Mapping[str, Callable[[Sample], Hashable]] = {
    "developer": lambda sample: sample.developer,
    "week": lambda sample: week_start(sample.time),
    "day": lambda sample: sample.time // DAY,
}


@dataclass(frozen=True)
class Contest:
    """The refit less a rival, on the same sessions."""

    rival_accuracy: float
    accuracy: Difference
    mae: Difference
    brier: Difference
    verdict: str  # on accuracy: `better`, `worse` or `undecided`
    sessions_to_decide: int | None  # more, for 80% power at the difference seen so far


@dataclass(frozen=True)
class Split:
    """Accuracy of one fit to the oldest 70%, on the next 20% and on the newest 10%."""

    training_sessions: int
    validation: Estimate
    test: Estimate


@dataclass(frozen=True)
class Validation:
    """All figures on the advice. Without enough sessions, each is None."""

    sessions: int
    enough: bool
    sessions_needed: Mapping[str, int]
    metrics: Mapping[str, JudgedEstimate]
    ab_test: ABTest
    correlations: Sequence[Correlation]
    rater_agreement: Mapping[str, JudgedEstimate]
    clustered_by: str | None = None
    clusters: int | None = None
    against: Mapping[str, Contest] | None = None
    split: Split | None = None
    domains: DomainGap | None = None
    drift: Drift | None = None
    reviewer_kappa: JudgedEstimate | None = None  # of the advice with the reviewers' level


def validate(samples: Sequence[Sample], deployments: Sequence[Deployment] = ()) -> Validation:
    usable = teaching(samples)
    result = Validation(
        sessions=len(usable),
        enough=len(usable) >= MIN_SESSIONS,
        sessions_needed={name: max(0, count - len(usable)) for name, count in MILESTONES.items()},
        metrics={name: judge(Estimate(count=len(usable)), *aim) for name, aim in TARGETS.items()},
        ab_test=ab_test(samples),
        correlations=correlations(samples, deployments),
        rater_agreement=rater_agreement(sample.ratings for sample in samples),
    )
    if not result.enough:
        return result
    unit, clusters = _clusters(usable)
    trials = walk_forward(usable)
    refit = trials.pop("refit")
    return replace(
        result,
        metrics=_metrics(usable, refit, clusters),
        clustered_by=unit,
        clusters=len(set(clusters)),
        against={name: _compare(refit, rival, clusters) for name, rival in trials.items()},
        split=_split(usable),
        domains=domain_gap(usable, refit.right),
        drift=drift(usable, refit.right),
        reviewer_kappa=_reviewer_kappa(usable, refit),
    )


def _clusters(samples: Sequence[Sample]) -> tuple[str, list[Hashable]]:
    """The coarsest grouping that leaves enough groups to estimate an error from."""
    for unit, key in _CLUSTERINGS.items():
        clusters = [key(sample) for sample in samples]
        if len(set(clusters)) >= _MIN_CLUSTERS:
            return unit, clusters
    return "session", list(range(len(samples)))


def _metrics(
    samples: Sequence[Sample], trial: Trial, clusters: Sequence[Hashable]
) -> dict[str, JudgedEstimate]:
    used = np.array([sample.level for sample in samples])
    score_gaps = np.array([sample.smoothness - LEVELS[sample.level].centre for sample in samples])
    confidence = trial.probabilities.max(axis=1)
    confidence_gaps, fifths = confidence - trial.right, np.minimum(confidence * 5, 4).astype(int)
    found = {
        "accuracy": estimates.mean(trial.right, clusters),
        "weighted_kappa": estimates.kappa(trial.levels, trial.truth, clusters),
        "mae": estimates.mean(trial.distance, clusters),
        "brier": estimates.mean(trial.brier, clusters),
        "ece": estimates.jackknife(
            lambda rows: estimates.binned_gap(score_gaps[rows], used[rows]), clusters
        ),
        "confidence_ece": estimates.jackknife(
            lambda rows: estimates.binned_gap(confidence_gaps[rows], fifths[rows]), clusters
        ),
    }
    return {name: judge(found[name], *aim) for name, aim in TARGETS.items()}


def _compare(refit: Trial, rival: Trial, clusters: Sequence[Hashable]) -> Contest:
    accuracy = estimates.paired_difference(refit.right, rival.right, clusters)
    verdict = {estimates.MET: "better", estimates.MISSED: "worse"}.get(
        judge(accuracy, 0, "higher").verdict, estimates.UNDECIDED
    )
    total = estimates.sessions_for_power(accuracy.cohens_d or 0, groups=1)
    open_question = verdict == estimates.UNDECIDED and total and total > accuracy.count
    sessions_to_decide = None
    if total and open_question:
        sessions_to_decide = total - accuracy.count
    return Contest(
        float(rival.right.mean()),
        accuracy,
        estimates.paired_difference(refit.distance, rival.distance, clusters),
        estimates.paired_difference(refit.brier, rival.brier, clusters),
        verdict,
        sessions_to_decide,
    )


def _split(samples: Sequence[Sample]) -> Split:
    first, second = len(samples) * 7 // 10, len(samples) * 9 // 10
    right = held_out(samples[:first], samples[first:]).right
    parts = right[: second - first], right[second - first :]
    return Split(first, *(estimates.mean(part, range(len(part))) for part in parts))


def _reviewer_kappa(samples: Sequence[Sample], trial: Trial) -> JudgedEstimate:
    chosen = np.array([mean_rating(sample.ratings, "level") for sample in samples], dtype=float)
    rated = ~np.isnan(chosen)
    found = Estimate(count=int(rated.sum()))
    if found.count >= MIN_PAIRS:
        found = estimates.kappa(trial.levels[rated], chosen[rated], range(found.count))
    return judge(found, *TARGETS["weighted_kappa"])
