"""Smoothness is a noisy witness of the right level, and now and then a fluke.

Where commits lie far apart it also errs on the high side, as a spiral can hide between them.
"""

from collections.abc import Sequence
from functools import cache
from math import erf, sqrt

import numpy as np

from vibe_hooks.levels.formula import LEVELS, label
from vibe_hooks.levels.logit import Floats
from vibe_hooks.levels.samples import Sample
from vibe_hooks.signals.smoothness import Course

_SCORE_SPREAD = 0.065  # the standard deviation of smoothness around the middle of its range
_FLUKES = 0.05  # the share of labels that say nothing about the task
_HIDDEN = 0.5  # the chance of a spiral, where one could have gone unseen
_SLICES = 100  # every range ends on a hundredth
_MIDDLES = (np.arange(_SLICES) + 0.5) / _SLICES


def label_chances(samples: Sequence[Sample]) -> Floats:
    """For each session and each level: the chance of its label, had that level been right."""
    return np.array([_table(round(s.unseen, 1))[s.level, :, s.label] for s in samples])


@cache
def _table(unseen: float) -> Floats:
    """Indexed by the level used, the right level and the label."""
    borders = np.arange(1, _SLICES) / _SLICES
    distances = (borders - np.array([[level.centre] for level in LEVELS])) / _SCORE_SPREAD
    slices = np.diff((1 + np.vectorize(erf)(distances / sqrt(2))) / 2, prepend=0, append=1)
    labels = [[label(used, score) for score in _MIDDLES] for used in range(len(LEVELS))]
    chances = slices @ _as_seen(unseen) @ np.eye(len(LEVELS))[labels]
    return np.asarray((1 - _FLUKES) * chances + _FLUKES / len(LEVELS))


def _as_seen(unseen: float) -> Floats:
    """For each true smoothness, the chance of seeing each: itself, or itself without a spiral."""
    true, seen = _MIDDLES[:, None], _MIDDLES
    is_possible = (true <= seen) & (seen * Course(spiral_share=unseen).smoothness <= true)
    spread = is_possible / is_possible.sum(axis=1, keepdims=True)
    return np.asarray((1 - _HIDDEN) * np.eye(_SLICES) + _HIDDEN * spread)
