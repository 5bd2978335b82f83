"""Validation's comparisons between groups of sessions: arms, domains, and earlier and later."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import comb

from vibe_hooks.clock import iso
from vibe_hooks.instruments.ground_truth import week_start
from vibe_hooks.levels import estimates
from vibe_hooks.levels.calibration import score_ece
from vibe_hooks.levels.estimates import UNDECIDED, Difference, Estimate
from vibe_hooks.levels.experiment import FORMULA, LEARNED
from vibe_hooks.levels.formula import QUESTIONS
from vibe_hooks.levels.logit import Floats
from vibe_hooks.levels.samples import Sample

DOMAIN_GAP_TARGET = 0.10
DRIFT_LIMIT = 0.05
RECENT_SESSIONS = 30
MIN_IN_DOMAIN = 10
_MEDIUM_EFFECT = 0.5
_WEEKS_SHOWN = 8
_AB_OUTCOMES: Mapping[str, Callable[[Sample], float | None]] = {
    "trust_pass_rate": lambda sample: sample.metrics.get("trust_pass_rate"),
    "score": lambda sample: sample.smoothness,
    "level_was_right": lambda sample: sample.label == sample.level,
}


@dataclass(frozen=True)
class ABTest:
    """Learned advice less the formula's. `differences` wait for the planned size: peeking lies."""

    sessions: Mapping[str, int]
    sessions_per_arm: int
    sessions_needed: int
    differences: Mapping[str, Difference] | None


@dataclass(frozen=True)
class DomainGap:
    """How the advice's accuracy differs between domains."""

    grouped_by: str
    accuracy: Mapping[str, Estimate]
    gap: estimates.JudgedEstimate  # the best domain's accuracy less the worst's


@dataclass(frozen=True)
class WeeklyECE:
    """One week's calibration error."""

    week: str
    sessions: int
    ece: float | None


@dataclass(frozen=True)
class Drift:
    """A change in accuracy over time. `verdict` is `drift`, `stable` or `undecided`."""

    change: Difference  # accuracy on the recent sessions less that on all before
    limit: float
    verdict: str
    weeks: Sequence[WeeklyECE]


def ab_test(samples: Sequence[Sample]) -> ABTest:
    arms = {arm: [s for s in samples if s.arm == arm] for arm in (LEARNED, FORMULA)}
    size = estimates.sessions_for_power(_MEDIUM_EFFECT, groups=2)
    assert size is not None
    needed = sum(max(0, size - len(arm)) for arm in arms.values())
    differences = {
        name: estimates.group_difference(
            *([value for value in map(read, arm) if value is not None] for arm in arms.values())
        )
        for name, read in _AB_OUTCOMES.items()
    }
    counts = {name: len(arm) for name, arm in arms.items()}
    return ABTest(counts, size, needed, None if needed else differences)


def domain_gap(samples: Sequence[Sample], right: Floats) -> DomainGap:
    """By the sessions' domains; without two of those, by the answer on domain complexity."""
    grouped_by = "domain"
    groups = _large_groups([s.domain and s.domain.casefold() for s in samples], right)
    if len(groups) < 2:
        grouped_by = "domain_complexity"
        words = QUESTIONS[grouped_by].choices
        names = [words[s.answers.domain_complexity + 2] if s.answers else None for s in samples]
        groups = _large_groups(names, right)
    ranked = sorted(groups.values(), key=lambda hits: sum(hits) / len(hits))
    gap = Difference()
    if len(ranked) > 1:
        # The two ends were picked from all pairs, so some gap is there by chance.
        gap = estimates.group_difference(ranked[-1], ranked[0], picked_from=comb(len(ranked), 2))
    accuracy = {name: estimates.mean(hits, range(len(hits))) for name, hits in groups.items()}
    return DomainGap(grouped_by, accuracy, estimates.judge(gap, DOMAIN_GAP_TARGET, "lower"))


def _large_groups(names: Sequence[str | None], right: Floats) -> dict[str, list[float]]:
    groups = defaultdict(list)
    for name, hit in zip(names, right.tolist(), strict=True):
        if name:
            groups[name].append(hit)
    return {name: hits for name, hits in sorted(groups.items()) if len(hits) >= MIN_IN_DOMAIN}


def drift(samples: Sequence[Sample], right: Floats) -> Drift:
    """Drift is a fall in accuracy that passes the limit and that chance does not explain."""
    change, verdict = Difference(), UNDECIDED
    if len(right) >= 2 * RECENT_SESSIONS:
        change = estimates.group_difference(right[-RECENT_SESSIONS:], right[:-RECENT_SESSIONS])
    if change.value is not None and change.value >= -DRIFT_LIMIT:
        verdict = "stable"
    elif change.interval and change.interval[1] < 0:
        verdict = "drift"
    weeks = defaultdict(list)
    for sample in samples:
        weeks[week_start(sample.time)].append(sample)
    weekly = [WeeklyECE(iso(at, 0), len(week), score_ece(week)) for at, week in weeks.items()]
    return Drift(change, DRIFT_LIMIT, verdict, weekly[-_WEEKS_SHOWN:])
