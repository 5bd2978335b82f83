"""The advice on one task: the model's probabilities, held under the cap."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from vibe_hooks.levels.experiment import FORMULA
from vibe_hooks.levels.features import FEATURES, feature_rows
from vibe_hooks.levels.formula import BASE_LEVEL, LEVELS, SAFEST, Answers, ceiling, formula_level
from vibe_hooks.levels.logit import Floats
from vibe_hooks.levels.model import Model, learn
from vibe_hooks.levels.samples import Metrics, Sample

_COVERAGE = 0.95


class Forecast(NamedTuple):
    """The model's view of which level is right."""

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
    """The advised level for a task, with all that led to it."""

    answers: Answers
    level: int
    confidence: float
    probabilities: tuple[float, ...]
    interval: tuple[int, int]
    formula_level: int
    ceiling: int
    uncapped: Forecast
    sessions_used: int  # the next two included
    sessions_elsewhere: int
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
    if arm == FORMULA:
        samples = ()
    model, metrics = learn(samples), metrics or {}
    tasks = as_safe_as(answers)
    rows = model.probabilities(tasks, [metrics] * len(tasks))
    cap = caps(tasks, rows)[0]
    return Recommendation(
        answers,
        *forecast(capped(rows[0], cap)),
        formula_level=formula_level(answers),
        ceiling=cap,
        uncapped=forecast(rows[0]),
        sessions_used=model.own_sessions + model.sessions_elsewhere + model.team_sessions,
        sessions_elsewhere=model.sessions_elsewhere,
        team_sessions=model.team_sessions,
        effects=_effects(model, answers, metrics),
        weights=tuple(model.in_levels()[1].round(6).tolist()),
        arm=arm,
    )


def as_safe_as(answers: Answers) -> list[Answers]:
    """This task, and then every other with no riskier answer. Each comes before its safer ones."""
    return [Answers(*each) for each in product(*(range(a, SAFEST + 1) for a in answers))]


def caps(tasks: Sequence[Answers], rows: Floats) -> list[int]:
    """Each task's ceiling, or the advice on a safer task where its own would be higher.

    Even with no negative weight, the likeliest level can dip on the way to a safer task.
    """
    levels: dict[tuple[int, ...], int] = {}
    found = []
    for task, row in zip(tasks[::-1], rows[::-1], strict=True):
        safer = ((*task[:at], task[at] + 1, *task[at + 1 :]) for at in range(len(task)))
        likeliest = int(capped(row, ceiling(task)).argmax())
        levels[task] = min(likeliest, *(levels.get(each, likeliest) for each in safer))
        if levels[task] == likeliest:
            found.append(ceiling(task))
        else:
            found.append(levels[task])
    return found[::-1]


def capped(probabilities: Floats, cap: int) -> Floats:
    """Where a level above the cap would do, the cap is the right advice."""
    levels = np.minimum(np.arange(len(LEVELS)), cap)
    return np.bincount(levels, probabilities, len(LEVELS)).astype(np.float64)


def forecast(probabilities: Floats) -> Forecast:
    """The interval is the shortest run of levels around the likeliest that holds 95%."""
    shares = tuple((probabilities / probabilities.sum()).tolist())
    level = shares.index(max(shares))
    runs = []
    for low in range(level + 1):
        for high in range(level, len(shares)):
            held = sum(shares[low : high + 1])
            if held >= _COVERAGE:
                runs.append((high - low, -held, low, high))
    *_, low, high = min(runs)
    return Forecast(level, shares[level], shares, (low, high))


def _effects(model: Model, answers: Answers, metrics: Metrics) -> tuple[FeatureEffect, ...]:
    base, weights = model.in_levels()
    learned = (weights * feature_rows([answers], [metrics], model.usual)[0]).round(6) + 0.0
    given = answers._asdict()
    return FeatureEffect("base", None, BASE_LEVEL, round(base, 6)), *(
        FeatureEffect(name, given.get(name, metrics.get(name)), given.get(name, 0), float(effect))
        for name, effect in zip(FEATURES, learned, strict=True)
    )
