"""Statistics with their standard errors. A figure that cannot be computed is None."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from math import sqrt
from warnings import catch_warnings, simplefilter

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import stats

from vibe_hooks.levels.logit import Floats

ALPHA = 0.05
_POWER = 0.8
MET, MISSED, UNDECIDED = "met", "missed", "undecided"
Rows = NDArray[np.bool_]


@dataclass(frozen=True)
class Estimate:
    """A statistic of `count` values, with its uncertainty."""

    value: float | None = None
    standard_error: float | None = None
    interval: tuple[float, float] | None = None  # 95%
    count: int = 0


@dataclass(frozen=True)
class Difference(Estimate):
    """An estimate of a difference, with its test and its effect size."""

    p_value: float | None = None
    cohens_d: float | None = None


@dataclass(frozen=True)
class JudgedEstimate(Estimate):
    """An estimate against a target, which takes the whole interval to be met or missed."""

    target: float = 0
    better: str = "higher"
    verdict: str = UNDECIDED


def judge(estimate: Estimate, target: float, better: str) -> JudgedEstimate:
    verdict = UNDECIDED
    if estimate.interval and not estimate.interval[0] <= target <= estimate.interval[1]:
        if estimate.interval[0] > target:
            side = "higher"
        else:
            side = "lower"
        verdict = MET if side == better else MISSED
    figures = estimate.value, estimate.standard_error, estimate.interval, estimate.count
    return JudgedEstimate(*figures, target, better, verdict)


def _interval(value: float, error: float, freedom: float, tests: int = 1) -> tuple[float, float]:
    margin = float(stats.t.isf(ALPHA / 2 / tests, freedom)) * error
    return value - margin, value + margin


def _numbered(clusters: Sequence[Hashable]) -> NDArray[np.int_]:
    return np.unique(list(map(str, clusters)), return_inverse=True)[1]


def mean(values: ArrayLike, clusters: Sequence[Hashable]) -> Estimate:
    """The error allows for values of one cluster being alike."""
    numbers, groups = np.asarray(values, dtype=float), len(set(clusters))
    if not groups:
        return Estimate(count=len(numbers))
    value = float(numbers.mean())
    if groups == 1:
        return Estimate(value, count=len(numbers))
    totals = np.bincount(_numbered(clusters), numbers - value)
    error = sqrt(groups / (groups - 1) * float(totals @ totals)) / len(numbers)
    return Estimate(value, error, _interval(value, error, groups - 1), len(numbers))


def jackknife(statistic: Callable[[Rows], float | None], clusters: Sequence[Hashable]) -> Estimate:
    """Any statistic of the chosen rows, with the error from leaving out each cluster in turn."""
    numbers, groups = _numbered(clusters), len(set(clusters))
    if not groups:
        return Estimate(count=len(numbers))
    value = statistic(numbers >= 0)
    if value is None or groups == 1:
        return Estimate(value, count=len(numbers))
    without = [statistic(numbers != group) for group in range(groups)]
    if None in without:
        return Estimate(value, count=len(numbers))
    error = sqrt((groups - 1) * np.array(without, dtype=float).var())
    return Estimate(value, error, _interval(value, error, groups - 1), len(numbers))


def _difference(
    value: float, error: float, freedom: float, spread: float, count: int, tests: int = 1
) -> Difference:
    if error < 1e-12:  # values that never vary say nothing of how much they could
        return Difference(value, 0.0, None, count)
    p_value = min(1.0, 2 * tests * float(stats.t.sf(abs(value) / error, freedom)))
    interval = _interval(value, error, freedom, tests)
    return Difference(value, error, interval, count, p_value, value / spread)


def paired_difference(first: Floats, second: Floats, clusters: Sequence[Hashable]) -> Difference:
    """`first - second` on the same sessions. Cohen's d is in deviations of the differences."""
    gap = mean(first - second, clusters)
    if gap.value is None or gap.standard_error is None:
        return Difference(gap.value, count=gap.count)
    spread = float((first - second).std(ddof=1))
    return _difference(gap.value, gap.standard_error, len(set(clusters)) - 1, spread, gap.count)


def group_difference(first: ArrayLike, second: ArrayLike, *, picked_from: int = 1) -> Difference:
    """The first group's mean less the second's, by Welch's test. Cohen's d pools the spread.

    If it is the largest of `picked_from` differences, Bonferroni's correction applies.
    """
    a, b = np.asarray(first, dtype=float), np.asarray(second, dtype=float)
    count = len(a) + len(b)
    if min(len(a), len(b)) < 2:
        return Difference(count=count)
    with catch_warnings():
        simplefilter("ignore", RuntimeWarning)  # of a group that never varies
        welch = stats.ttest_ind(a, b, equal_var=False)
    error = float(np.hypot(stats.sem(a), stats.sem(b)))
    pooled = sqrt((len(a) * a.var() + len(b) * b.var()) / (count - 2))
    return _difference(float(a.mean() - b.mean()), error, welch.df, pooled, count, picked_from)


def weighted_kappa(first: ArrayLike, second: ArrayLike) -> float | None:
    """Cohen's kappa with quadratic weights; None if both always gave the same one grade."""
    a, b = np.asarray(first, dtype=float), np.asarray(second, dtype=float)
    by_chance = a.var() + b.var() + (a.mean() - b.mean()) ** 2
    if not by_chance:
        return None
    return float(1 - ((a - b) ** 2).mean() / by_chance)


def kappa(first: ArrayLike, second: ArrayLike, clusters: Sequence[Hashable]) -> Estimate:
    a, b = np.asarray(first), np.asarray(second)
    return jackknife(lambda rows: weighted_kappa(a[rows], b[rows]), clusters)


def brier_scores(probabilities: Floats, levels: ArrayLike) -> Floats:
    """Half the squared distance from certainty of the right level, so from 0 to 1."""
    truth = np.eye(probabilities.shape[1])[np.asarray(levels, dtype=int)]
    return np.asarray(((probabilities - truth) ** 2).sum(axis=1) / 2)


def binned_gap(gaps: Floats, bins: ArrayLike) -> float:
    """An expected calibration error: each bin's mean gap, unsigned, weighted by its size."""
    return float(np.abs(np.bincount(np.asarray(bins, dtype=int), gaps)).sum() / len(gaps))


def rank_correlation(first: Sequence[float], second: Sequence[float]) -> Estimate:
    """Spearman's rho. The interval is Fisher's, with Bonett and Wright's variance."""
    count = len(first)
    if count < 4 or len(set(first)) < 2 or len(set(second)) < 2:
        return Estimate(count=count)
    rho = float(stats.spearmanr(first, second).statistic)
    spread = sqrt((1 + rho**2 / 2) / (count - 3))
    centre = np.arctanh(np.clip(rho, -1 + 1e-12, 1 - 1e-12))
    low, high = np.tanh(_interval(centre, spread, np.inf)).tolist()
    return Estimate(rho, (1 - rho**2) * spread, (low, high), count)


def sessions_for_power(effect: float, groups: int) -> int | None:
    """How many a group needs for a t-test to find Cohen's d of `effect`; 1 group means pairs.

    None past 10,000.
    """
    sizes = np.arange(2, 10_001)
    freedom = groups * (sizes - 1)
    needed = stats.t.isf(ALPHA / 2, freedom)
    missed = stats.nct.cdf(needed, freedom, abs(effect) * np.sqrt(sizes / groups))
    enough = sizes[missed <= 1 - _POWER]
    if not len(enough):
        return None
    return int(enough[0])
