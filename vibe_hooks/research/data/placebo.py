"""How often a false exposure does as well as the real one."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from vibe_hooks.research.data.columns import Groups, Numbers, renumbered
from vibe_hooks.research.data.regression import Regression

_TRIALS = 999
_SEED = 0  # the same table gives the same result
_CELLS_AT_A_TIME = 500_000
# From this many rows or clusters on, the placebo's distribution is taken to be normal.
_MANY = 20_000
# With more, no single cluster moves the fit enough to be worth a pass over the rows.
_FEW_CLUSTERS = 60
_ROUNDING = 1e-9


class Placebo(NamedTuple):
    """With 0 shuffles, the p-value comes from the normal approximation."""

    p_value: float
    shuffles: int


def placebo_of(fit: Regression, clusters: Groups | None) -> Placebo:
    if clusters is None:
        return _shuffled_within_groups(fit)
    return _reversed_in_clusters(fit, renumbered(clusters))


def _shuffled_within_groups(fit: Regression) -> Placebo:
    groups, sizes = fit.fixed.groups, fit.fixed.sizes
    # The other confounders have left the real exposure less room than a shuffled one has.
    room = (fit.freedom + 1) / (fit.rows - len(sizes))
    real = abs(float(fit.exposure @ fit.outcome)) * math.sqrt(room)
    if fit.rows >= _MANY:
        squares = np.bincount(groups, fit.exposure**2) * np.bincount(groups, fit.outcome**2)
        return _approximated(real, float((squares / np.maximum(sizes - 1, 1)).sum()))
    outcome_by_group = fit.outcome[np.argsort(groups, kind="stable")]
    false = []
    for draws in _random_rows(fit.rows):
        shuffled = fit.exposure[np.argsort(groups + draws, axis=1)]
        false.append(np.abs(shuffled @ outcome_by_group))
    return _counted(real, np.concatenate(false))


def _reversed_in_clusters(fit: Regression, clusters: Groups) -> Placebo:
    """The wild cluster bootstrap, which stays right where clusters are few or uneven.

    Without an effect, each cluster is as likely to speak against one as for it.
    """
    sums = np.bincount(clusters, fit.exposure * fit.outcome)
    count = len(sums)
    if count >= _MANY:
        return _approximated(abs(float(sums.sum())), float(sums @ sums))
    shares = np.bincount(clusters, fit.exposure**2) / fit.spread
    # A reversed cluster moves the confounders' fit, and so every other cluster's sum.
    spill = None
    if count <= _FEW_CLUSTERS:
        spill = np.empty((count, count))
        for cluster in range(count):
            rest = fit.unexplained(fit.outcome * (clusters == cluster))
            spill[cluster] = np.bincount(clusters, fit.exposure * rest)

    def t_statistics(signs: Numbers) -> Numbers:
        refitted = signs * sums
        if spill is not None:
            refitted = signs @ spill
        totals = signs @ sums
        errors = np.linalg.norm(refitted - np.outer(totals, shares), axis=1)
        return np.asarray(np.abs(totals) / np.maximum(errors, _ROUNDING**2))

    [real] = t_statistics(np.ones((1, count)))
    false = [t_statistics(np.where(draws < 0.5, -1.0, 1.0)) for draws in _random_rows(count)]
    return _counted(real, np.concatenate(false))


def _random_rows(width: int) -> Iterator[Numbers]:
    """A row of numbers between 0 and 1 for each trial, as many at a time as fit."""
    chance = np.random.default_rng(_SEED)
    step = _CELLS_AT_A_TIME // width
    for start in range(0, _TRIALS, step):
        yield chance.random((min(step, _TRIALS - start), width))


def _counted(real: float, false: Numbers) -> Placebo:
    as_good = int((false >= real * (1 - _ROUNDING)).sum())
    return Placebo((as_good + 1) / (len(false) + 1), len(false))


def _approximated(real: float, variance: float) -> Placebo:
    if variance <= 0:
        return Placebo(1.0, 0)
    return Placebo(math.erfc(real / math.sqrt(2 * variance)), 0)
