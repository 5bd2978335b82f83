"""How far sessions lie from what their levels expect, and the Vibe Score's weights to match."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, stdev

import numpy as np

from vibe_hooks.levels.formula import LEVELS, STEPS
from vibe_hooks.levels.logit import Floats
from vibe_hooks.levels.samples import Sample
from vibe_hooks.signals.score import WEIGHTS

ECE_TARGET = 0.10
WEIGHT_BOUNDS = (0.1, 0.5)
MIN_SESSIONS = 10
_LEARNING_RATE = 0.1
_MAX_STEPS = 200


@dataclass(frozen=True)
class LevelBin:
    """One row of the reliability diagram: the sessions run at one level."""

    level: int
    sessions: int
    expected: float  # the middle of the range
    expected_range: tuple[float, float]
    actual: float | None  # the mean smoothness
    standard_error: float | None
    gap: float | None  # actual less expected
    outcomes: Mapping[str, int]


@dataclass(frozen=True)
class Calibration:
    """How sessions' smoothness has matched their levels, and the score's weights."""

    sessions: int
    ece: float | None  # of the sessions' smoothness
    levels: tuple[LevelBin, ...]  # all six
    weights: Mapping[str, float]  # for the next session
    weights_adjusted: bool
    # If adjusted: the ECE of the sessions that have metrics, scored anew under each set of weights.
    default_ece: float | None
    adjusted_ece: float | None


def calibrate(samples: Sequence[Sample]) -> Calibration:
    samples = [sample for sample in samples if not sample.presumed]
    weights = adjust_weights(samples)
    adjusted = weights != WEIGHTS
    default_ece = adjusted_ece = None
    if adjusted:
        rescoring = _Rescoring(samples)
        default_ece, _ = rescoring.ece(_vector(WEIGHTS))
        adjusted_ece, _ = rescoring.ece(_vector(weights))
    return Calibration(
        sessions=len(samples),
        ece=score_ece(samples),
        levels=reliability(samples),
        weights=weights,
        weights_adjusted=adjusted,
        default_ece=default_ece,
        adjusted_ece=adjusted_ece,
    )


def score_ece(samples: Sequence[Sample]) -> float | None:
    """The expected calibration error: each level's gap, unsigned, weighted by its sessions."""
    gaps = sum(row.sessions * abs(row.gap or 0) for row in reliability(samples))
    if not samples:
        return None
    return gaps / len(samples)


def reliability(samples: Sequence[Sample]) -> tuple[LevelBin, ...]:
    return tuple(
        _bin(level, [sample for sample in samples if sample.level == level])
        for level in range(len(LEVELS))
    )


def _bin(level: int, samples: Sequence[Sample]) -> LevelBin:
    expected, scores = LEVELS[level], [sample.smoothness for sample in samples]
    outcomes = Counter(sample.outcome for sample in samples)
    actual = gap = standard_error = None
    if scores:
        actual = fmean(scores)
        gap = actual - expected.centre
    if len(scores) > 1:
        standard_error = stdev(scores) / len(scores) ** 0.5
    return LevelBin(
        level=level,
        sessions=len(scores),
        expected=round(expected.centre, 9),
        expected_range=(expected.low, expected.high),
        actual=actual,
        standard_error=standard_error,
        gap=gap,
        outcomes={name: outcomes[name] for name in STEPS},
    )


def adjust_weights(samples: Sequence[Sample]) -> dict[str, float]:
    """The score weights for the next session, keyed like `WEIGHTS`.

    From the defaults they descend the ECE, a step for each session, until it meets its target.
    """
    rescoring = _Rescoring([sample for sample in samples if not sample.presumed])
    best = weights = _vector(WEIGHTS)
    lowest = np.inf
    for _ in range(min(rescoring.sessions - MIN_SESSIONS + 2, _MAX_STEPS)):
        ece, gradient = rescoring.ece(weights)
        if ece < lowest - 1e-9:
            best, lowest = weights, ece
        if ece <= ECE_TARGET:
            break
        weights = _within_bounds(weights - _LEARNING_RATE * gradient)
    return dict(zip(WEIGHTS, best.tolist(), strict=True))


def _vector(weights: Mapping[str, float]) -> Floats:
    return np.array([weights[name] for name in WEIGHTS])


class _Rescoring:
    """The sessions whose score can be worked out again under other weights."""

    def __init__(self, samples: Sequence[Sample]) -> None:
        rows = [[sample.metrics.get(name) for name in WEIGHTS] for sample in samples]
        metrics = np.array(rows, dtype=float).reshape(-1, len(WEIGHTS))
        usable = np.isfinite(metrics).any(axis=1)
        self._known = np.isfinite(metrics[usable])
        self._metrics = np.where(self._known, metrics[usable], 0)
        levels = np.array([sample.level for sample in samples], dtype=int)[usable]
        self._in_level = np.eye(len(LEVELS))[levels].T
        self._expected = np.array([level.centre for level in LEVELS])[levels]
        self.sessions = len(levels)

    def ece(self, weights: Floats) -> tuple[float, Floats]:
        """The ECE under these weights, and its gradient."""
        totals = self._known @ weights
        scores = self._metrics @ weights / totals
        slopes = self._known * (self._metrics - scores[:, None]) / totals[:, None]
        gaps = self._in_level @ (scores - self._expected) / self.sessions
        return float(np.abs(gaps).sum()), np.sign(gaps) @ self._in_level @ slopes / self.sessions


def _within_bounds(weights: Floats) -> Floats:
    """The nearest weights that are within bounds and sum to 1."""
    # The clipped sum is piecewise linear in a common shift, with a corner at each bound.
    shifts = np.sort(np.subtract.outer(WEIGHT_BOUNDS, weights), axis=None)
    sums = np.clip(weights + shifts[:, None], *WEIGHT_BOUNDS).sum(axis=1)
    return np.clip(weights + float(np.interp(1, sums, shifts)), *WEIGHT_BOUNDS)
