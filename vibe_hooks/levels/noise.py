"""Smoothness is a noisy witness of the right level, and now and then a fluke."""

from collections.abc import Sequence
from functools import cache
from math import erf, sqrt

import numpy as np

from vibe_hooks.levels.formula import LEVELS, label
from vibe_hooks.levels.logit import Floats
from vibe_hooks.levels.samples import Sample

_SCORE_SPREAD = 0.065  # the standard deviation of smoothness around the middle of its range
_FLUKES = 0.05  # the share of labels that say nothing about the task
_SLICES = 100  # every range ends on a hundredth


def label_chances(samples: Sequence[Sample]) -> Floats:
    """For each session and each level: the chance of its label, had that level been right."""
    return _table()[[s.level for s in samples], :, [s.label for s in samples]]


@cache
def _table() -> Floats:
    """Indexed by the level used, the right level and the label."""
    borders = np.arange(1, _SLICES) / _SLICES
    distances = (borders - np.array([[level.centre] for level in LEVELS])) / _SCORE_SPREAD
    slices = np.diff((1 + np.vectorize(erf)(distances / sqrt(2))) / 2, prepend=0, append=1)
    middles = [(at + 0.5) / _SLICES for at in range(_SLICES)]
    labels = [[label(used, score) for score in middles] for used in range(len(LEVELS))]
    chances = slices @ np.eye(len(LEVELS))[labels]
    return np.asarray((1 - _FLUKES) * chances + _FLUKES / len(LEVELS))
