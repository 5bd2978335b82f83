"""What each adviser would have said on past sessions, knowing only the ones before."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from vibe_hooks.instruments.baseline import GradientStep
from vibe_hooks.levels.advice import capped
from vibe_hooks.levels.estimates import brier_scores
from vibe_hooks.levels.formula import ceiling
from vibe_hooks.levels.logit import Floats
from vibe_hooks.levels.model import Model, learn
from vibe_hooks.levels.samples import Sample


@dataclass(frozen=True)
class Trial:
    """An adviser's probabilities and the right levels, both under the cap; a row a session."""

    probabilities: Floats
    truth: Floats

    @property
    def levels(self) -> Floats:
        return np.asarray(self.probabilities.argmax(axis=1), dtype=float)

    @property
    def right(self) -> Floats:
        return np.asarray(self.levels == self.truth, dtype=float)

    @property
    def distance(self) -> Floats:
        return np.abs(self.levels - self.truth)

    @property
    def brier(self) -> Floats:
        return brier_scores(self.probabilities, self.truth)


def _trial(probabilities: Floats, samples: Sequence[Sample]) -> Trial:
    tasks = [(sample.answers, sample.label) for sample in samples if sample.answers]
    rows = [
        capped(row, ceiling(answers))
        for row, (answers, _) in zip(probabilities, tasks, strict=True)
    ]
    truth = [min(label, ceiling(answers)) for answers, label in tasks]
    return Trial(np.array(rows), np.array(truth, dtype=float))


def _ask(adviser: Model | GradientStep, samples: Sequence[Sample]) -> Floats:
    answers = [sample.answers for sample in samples if sample.answers]
    return adviser.probabilities(answers, [sample.before for sample in samples])


def _refit(past: Sequence[Sample], coming: Sequence[Sample]) -> Floats:
    """The user gets their own model. Nobody else is modelled singly: they get the pool's."""
    probabilities = _ask(learn(past), coming)
    others = np.array([sample.developer is not None for sample in coming])
    if others.any() and any(sample.developer is None for sample in past):
        pooled = learn([replace(sample, developer="") for sample in past])
        probabilities[others] = _ask(pooled, coming)[others]
    return probabilities


def held_out(past: Sequence[Sample], coming: Sequence[Sample]) -> Trial:
    return _trial(_refit(past, coming), coming)


def walk_forward(samples: Sequence[Sample]) -> dict[str, Trial]:
    """`samples` have answers and are oldest first. A refit is due when they grew by a tenth."""
    refit, stepped, step, known = [], [], GradientStep(), 0
    while known < len(samples):
        coming = samples[known : known + max(1, known // 10)]
        refit.append(_refit(samples[:known], coming))
        stepped.append(_ask(step, coming))
        step.learn(coming)
        known += len(coming)
    return {
        "refit": _trial(np.vstack(refit), samples),
        "formula": _trial(_ask(learn(()), samples), samples),
        "gradient_step": _trial(np.vstack(stepped), samples),
    }
