"""The learner that the refit is measured against: one gradient step after each session."""

from collections.abc import Sequence

import numpy as np

from vibe_hooks.levels.features import feature_rows, usual_metrics
from vibe_hooks.levels.formula import STEPS, TOP_LEVEL, Answers
from vibe_hooks.levels.logit import CUTS, Floats, Gaussian, Likelihood, probabilities
from vibe_hooks.levels.model import FORMULA, teaching
from vibe_hooks.levels.samples import Metrics, Sample

_START = 3.2 * FORMULA  # as sharp as the refit's middle prior
_LEARNING_RATE = 0.05
_PULL = 0.01  # of the weights, back to where they started


class GradientStep:
    """An adviser that starts as the formula, and takes a step after each session."""

    def __init__(self) -> None:
        self._parameters = _START
        self._seen: list[Metrics] = []
        self._usual = usual_metrics([])

    def learn(self, samples: Sequence[Sample]) -> None:
        """Take a step for each of these further sessions."""
        self._seen += [sample.before for sample in samples]
        self._usual = usual_metrics(self._seen)
        for sample in teaching(samples):
            assert sample.answers is not None
            aim = min(max(sample.level + STEPS[sample.outcome], 0), TOP_LEVEL)
            row = feature_rows([sample.answers], [sample.before], self._usual)
            gradient, _ = Likelihood(row, np.eye(TOP_LEVEL + 1)[[aim]]).derivatives(
                self._parameters
            )
            moved = self._parameters + _LEARNING_RATE * gradient
            moved[:-CUTS] += _PULL * (_START - self._parameters)[:-CUTS]
            moved[-CUTS:].sort()
            self._parameters = moved

    def probabilities(self, answers: Sequence[Answers], metrics: Sequence[Metrics]) -> Floats:
        certain = Gaussian(self._parameters, np.zeros((len(_START), len(_START))))
        return probabilities(certain, feature_rows(answers, metrics, self._usual))
