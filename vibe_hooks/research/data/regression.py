"""The effect of one variable on another within groups, by least squares."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, stats

from vibe_hooks.research.data.columns import Numbers, scaled
from vibe_hooks.research.data.harness import SIGNIFICANCE

Groups = NDArray[np.intp]

_NOTHING = 1e-9  # of a variable's spread, left after rounding errors


class Slope(NamedTuple):
    """An effect for one unit of the exposure, with its 95% interval, from `n` rows."""

    effect: float
    ci_lower: float
    ci_upper: float
    p_value: float
    n: int


class Regression:
    """The outcome on the exposure and the covariates, with an intercept for each group.

    Groups are numbered from 0 without gaps. They are taken out by subtracting their means, so
    thousands of them cost no more than two. `ValueError` if nothing is left of the exposure.
    """

    def __init__(
        self, exposure: Numbers, outcome: Numbers, covariates: list[Numbers], groups: Groups
    ) -> None:
        self._groups = groups
        self._sizes = np.bincount(groups)
        within = [self.within_groups(scaled(covariate)) for covariate in covariates]
        within = [column for column in within if np.abs(column).max() > _NOTHING]
        self._basis = linalg.orth(np.array(within).T) if within else np.empty((len(groups), 0))
        self._unit = float(np.abs(outcome).max() / np.abs(exposure).max())
        self._exposure = self._unexplained(scaled(exposure))
        self._outcome = self._unexplained(scaled(outcome))
        self._freedom = len(groups) - len(self._sizes) - self._basis.shape[1] - 1
        if np.abs(self._exposure).max() <= _NOTHING:
            raise ValueError("the confounders determine the exposure")
        if self._freedom < 2:
            raise ValueError("there are too few rows")

    def within_groups(self, values: Numbers) -> Numbers:
        means = np.bincount(self._groups, values) / self._sizes
        return np.asarray(values - means[self._groups], dtype=float)

    def _unexplained(self, values: Numbers) -> Numbers:
        within = self.within_groups(values)
        return np.asarray(within - self._basis @ (self._basis.T @ within), dtype=float)

    def slope(self) -> Slope:
        """With HC3 standard errors, which hold where the outcome's spread is uneven."""
        weights = self._exposure / (self._exposure @ self._exposure)
        effect = float(weights @ self._outcome)
        leverage = 1 / self._sizes[self._groups] + (self._basis**2).sum(axis=1)
        leverage += weights * self._exposure
        # A row that a covariate fits alone says nothing of the effect.
        alone = leverage > 1 - _NOTHING
        if np.abs(weights[alone]).sum() > _NOTHING**0.5:
            raise ValueError("the effect rests on a single row")
        residuals = (self._outcome - effect * self._exposure)[~alone] / (1 - leverage[~alone])
        error = max(float(np.linalg.norm(weights[~alone] * residuals)), _NOTHING)
        margin = error * float(stats.t.isf(SIGNIFICANCE / 2, self._freedom))
        p_value = 2 * float(stats.t.sf(abs(effect) / error, self._freedom))
        effect, margin = effect * self._unit, margin * self._unit
        return Slope(effect, effect - margin, effect + margin, p_value, len(self._groups))

    def placebo_p_value(self, shuffles: int) -> float:
        """How often an exposure that is shuffled within the groups does as well as the real one."""

        def fit(exposure: Numbers) -> float:
            return abs(float(exposure @ self._outcome)) / (float(np.linalg.norm(exposure)) or 1)

        chance = np.random.default_rng(0)  # the same table gives the same result
        in_order = np.argsort(self._groups, kind="stable")
        placebo = np.empty_like(self._exposure)
        real, as_good = fit(self._exposure), 0
        for _ in range(shuffles):
            shuffled = np.argsort(self._groups + chance.random(len(placebo)))
            placebo[in_order] = self._exposure[shuffled]
            as_good += fit(self._unexplained(placebo)) >= real - _NOTHING
        return (as_good + 1) / (shuffles + 1)
