"""The advice on one task: the model's probabilities, held under the cap."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vibe_hooks.levels.experiment import FORMULA
from vibe_hooks.levels.features import FEATURES, feature_rows
from vibe_hooks.levels.formula import BASE_LEVEL, LEVELS, Answers, ceiling, formula_level
from vibe_hooks.levels.logit import Floats
from vibe_hooks.levels.model import Model, learn
from vibe_hooks.levels.samples import Metrics, Sample

_COVERAGE = 0.95


class Forecast(NamedTuple):
    level: int  # the most probable one
    confidence: float  # its probability
    probabilities: tuple[float, ...]
    interval: tuple[int, int]  # both ends included


class FeatureEffect(NamedTuple):
    """What a feature adds to the level: by the formula, and as learned."""

    feature: str
    value: float | None
    formula: float
    learned: float


@dataclass(frozen=True)
class Recommendation:
    answers: Answers
    level: int
    confidence: float
    probabilities: tuple[float, ...]
    interval: tuple[int, int]
    formula_level: int
    ceiling: int
    uncapped: Forecast
    sessions_used: int  # the team's included
    team_sessions: int
    effects: tuple[FeatureEffect, ...]  # `base`, then the 14 features
    weights: tuple[float, ...]  # of the 14 features, in levels
    arm: str | None


def recommend(
    answers: Answers,
    samples: Sequence[Sample] = (),
    metrics: Metrics | None = None,
    arm: str | None = None,
) -> Recommendation:
    """`metrics` are those known now. The A/B test's formula arm learns from nothing."""
    model = learn(() if arm == FORMULA else samples)
    metrics = metrics or {}
    probabilities = model.probabilities([answers], [metrics])[0]
    return Recommendation(
        answers,
        *advised(probabilities, answers),
        formula_level=formula_level(answers),
        ceiling=ceiling(answers),
        uncapped=forecast(probabilities),
        sessions_used=model.own_sessions + model.team_sessions,
        team_sessions=model.team_sessions,
        effects=_effects(model, answers, metrics),
        weights=tuple(model.in_levels()[1].round(6).tolist()),
        arm=arm,
    )


def advised(probabilities: Floats, answers: Answers) -> Forecast:
    """The cap binds the advice, not what may prove right: the interval can reach above it."""
    held, free = forecast(capped(probabilities, answers)), forecast(probabilities)
    ends = (*held.interval, *free.interval)
    return held._replace(interval=(min(ends), max(ends)))


def capped(probabilities: Floats, answers: Answers) -> Floats:
    """Where a level above the ceiling would do, the ceiling is the right advice."""
    levels = np.minimum(np.arange(len(LEVELS)), ceiling(answers))
    return np.bincount(levels, probabilities, len(LEVELS)).astype(np.float64)


def forecast(probabilities: Floats) -> Forecast:
    """The interval is the shortest run of levels around the likeliest that holds 95%."""
    shares = tuple((probabilities / probabilities.sum()).tolist())
    level = shares.index(max(shares))
    runs = (
        (high - low, -held, low, high)
        for low in range(level + 1)
        for high in range(level, len(shares))
        if (held := sum(shares[low : high + 1])) >= _COVERAGE
    )
    return Forecast(level, shares[level], shares, min(runs)[2:])


def _effects(model: Model, answers: Answers, metrics: Metrics) -> tuple[FeatureEffect, ...]:
    base, weights = model.in_levels()
    learned = (weights * feature_rows([answers], [metrics], model.usual)[0]).round(6) + 0.0
    given = answers._asdict()
    return FeatureEffect("base", None, BASE_LEVEL, round(base, 6)), *(
        FeatureEffect(name, given.get(name, metrics.get(name)), given.get(name, 0), float(effect))
        for name, effect in zip(FEATURES, learned, strict=True)
    )
