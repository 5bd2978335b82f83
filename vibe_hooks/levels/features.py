"""Five answers and nine metrics as one row of numbers."""

from collections.abc import Sequence

import numpy as np

from vibe_hooks.levels.formula import Answers
from vibe_hooks.levels.logit import Floats
from vibe_hooks.levels.samples import METRICS, Metrics

FEATURES = (*Answers._fields, *METRICS)
_UNBOUNDED = np.array([name in ("debug_spiral_minutes", "iteration_velocity") for name in METRICS])
# What counts as one step away from the usual: on a log scale, or of a share.
_STEP = np.where(_UNBOUNDED, 1.0, 0.2)
_MAX_STEPS = 2.5


def _values(metrics: Sequence[Metrics]) -> Floats:
    """NaN stands for unknown."""
    table = np.array([[row.get(name) for name in METRICS] for row in metrics], dtype=float)
    table = np.maximum(table.reshape(-1, len(METRICS)), 0)
    table[~np.isfinite(table)] = np.nan
    return np.asarray(np.where(_UNBOUNDED, np.log1p(table), np.minimum(table, 1)))


def usual_metrics(metrics: Sequence[Metrics]) -> Floats:
    """The mean of each metric; NaN for one that was never known."""
    values = _values(metrics)
    known = np.sum(~np.isnan(values), axis=0)
    return np.asarray(np.nansum(values, axis=0) / np.where(known, known, np.nan))


def feature_rows(answers: Sequence[Answers], metrics: Sequence[Metrics], usual: Floats) -> Floats:
    """A metric enters as its distance from the usual, so that an unknown one moves nothing."""
    steps = np.clip(np.nan_to_num((_values(metrics) - usual) / _STEP), -_MAX_STEPS, _MAX_STEPS)
    return np.hstack([np.array(answers, dtype=float).reshape(-1, len(Answers._fields)), steps])
