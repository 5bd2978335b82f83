"""The effect of one variable on another, by least squares."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy import special

from vibe_hooks.research.data.columns import Groups, Numbers, renumbered, scaled
from vibe_hooks.research.data.fixed_effects import FixedEffects
from vibe_hooks.research.data.saved import Slope
from vibe_hooks.research.data.verdict import SIGNIFICANCE

_NOTHING = 1e-9  # of a variable's spread, left after rounding errors
_SHUFFLES = 999
# From this many rows or clusters on, the placebo's distribution is taken to be normal.
_MANY = 20_000
# With more, no single cluster moves the fit enough to be worth a pass over the rows.
_FEW_CLUSTERS = 60


class DeterminedError(ValueError):
    """The confounders leave nothing of the exposure."""


class Placebo(NamedTuple):
    """How often a false exposure does as well as the real one. 0 shuffles: by approximation."""

    p_value: float
    shuffles: int


class Regression:
    """The outcome on the exposure, the covariates and the fixed effects.

    `ValueError` if no effect can be estimated.
    """

    def __init__(
        self,
        exposure: Numbers,
        outcome: Numbers,
        covariates: Iterable[Numbers],
        fixed: FixedEffects,
    ) -> None:
        self._fixed = fixed
        self._basis: list[Numbers] = []
        for covariate in covariates:
            self._add_to_basis(covariate)
        self._unit = float(np.abs(outcome).max() / np.abs(exposure).max())
        #: These two are what the confounders leave unexplained, in units of their largest values.
        self.exposure = self._unexplained(scaled(exposure))
        self._outcome = self._unexplained(scaled(outcome))
        self.rows = len(exposure)
        self.freedom = self.rows - fixed.rank - len(self._basis) - 1
        if np.abs(self.exposure).max() <= _NOTHING:
            raise DeterminedError("the confounders determine the exposure")
        if self.freedom < 2:
            raise ValueError("there are too few rows")
        self._spread = float(self.exposure @ self.exposure)
        self._effect = float(self.exposure @ self._outcome) / self._spread

    def _add_to_basis(self, covariate: Numbers) -> None:
        """The basis is orthonormal. A covariate that adds nothing to it is left out."""
        rest = self._unexplained(scaled(covariate))
        if np.abs(rest).max() > _NOTHING:
            rest = self._unexplained(rest)  # a second pass removes the first one's rounding errors
            self._basis.append(rest / np.linalg.norm(rest))

    def _unexplained(self, values: Numbers) -> Numbers:
        rest = self._fixed.residuals(values)
        for direction in self._basis:
            rest -= direction * (direction @ rest)
        return rest

    @property
    def residuals(self) -> Numbers:
        return self._outcome - self._effect * self.exposure

    def estimate(self, clusters: Groups | None = None) -> Slope:
        """Its standard error is HC3, which holds where the spread is uneven, or is clustered."""
        if clusters is None:
            error, freedom = self._hc3_error(), self.freedom
        else:
            error, freedom = self._clustered_error(renumbered(clusters))
        error = max(error, _NOTHING)
        p_value = 2 * float(special.stdtr(freedom, -abs(self._effect) / error))
        margin = error * float(special.stdtrit(freedom, 1 - SIGNIFICANCE / 2)) * self._unit
        effect = self._effect * self._unit
        return Slope(effect, effect - margin, effect + margin, p_value, self.rows)

    def _hc3_error(self) -> float:
        weights = self.exposure / self._spread
        leverage = self._fixed.leverage() + weights * self.exposure
        for direction in self._basis:
            leverage += direction**2
        # A row that a covariate fits alone says nothing of the effect.
        alone = leverage > 1 - _NOTHING
        if np.abs(weights[alone]).sum() > _NOTHING**0.5:
            raise ValueError("the effect rests on a single row")
        leverage[alone] = 0
        weights[alone] = 0
        return float(np.linalg.norm(weights * self.residuals / (1 - leverage)))

    def _clustered_error(self, clusters: Groups) -> tuple[float, int]:
        """With the small-sample factor and the degrees of freedom that statsmodels uses."""
        sums = np.bincount(clusters, self.exposure * self.residuals)
        count = len(sums)
        if count < 2:
            raise ValueError("all rows that can be compared are in one cluster")
        factor = count / (count - 1) * (self.rows - 1) / self.freedom
        return math.sqrt(factor * float(sums @ sums)) / self._spread, count - 1

    def placebo(self, clusters: Groups | None = None) -> Placebo:
        """The exposure is shuffled within the groups, or reversed in some of the clusters."""
        chance = np.random.default_rng(0)  # the same table gives the same result
        if clusters is not None:
            return self._reversed_clusters(renumbered(clusters), chance)
        if self.rows >= _MANY:
            return self._approximated(self._variance_of_shuffles())
        groups = self._fixed.groups
        in_order = np.argsort(groups, kind="stable")
        placebo = np.empty_like(self.exposure)
        real = self._fit(self.exposure)
        as_good = 0
        for _ in range(_SHUFFLES):
            placebo[in_order] = self.exposure[np.argsort(groups + chance.random(self.rows))]
            as_good += self._fit(self._unexplained(placebo)) >= real - _NOTHING
        return Placebo((as_good + 1) / (_SHUFFLES + 1), _SHUFFLES)

    def _fit(self, exposure: Numbers) -> float:
        length = max(float(np.linalg.norm(exposure)), _NOTHING)
        return abs(float(exposure @ self._outcome)) / length

    def _reversed_clusters(self, clusters: Groups, chance: np.random.Generator) -> Placebo:
        """The wild cluster bootstrap, which stays right where clusters are few or uneven.

        Without an effect, each cluster is as likely to speak against one as for it.
        """
        sums = np.bincount(clusters, self.exposure * self._outcome)
        count = len(sums)
        if count >= _MANY:
            return self._approximated(float(sums @ sums))
        shares = np.bincount(clusters, self.exposure**2) / self._spread
        # A reversed cluster moves the confounders' fit, and so every other cluster's sum.
        spill = None
        if count <= _FEW_CLUSTERS:
            spill = np.empty((count, count))
            for cluster in range(count):
                rest = self._unexplained(self._outcome * (clusters == cluster))
                spill[:, cluster] = np.bincount(clusters, self.exposure * rest)

        def t_statistic(signs: Numbers) -> float:
            refitted = signs * sums
            if spill is not None:
                refitted = spill @ signs
            total = float(signs @ sums)
            return abs(total) / max(float(np.linalg.norm(refitted - total * shares)), _NOTHING**2)

        real = t_statistic(np.ones(count)) * (1 - _NOTHING)
        as_good = 0
        for _ in range(_SHUFFLES):
            as_good += t_statistic(2.0 * (chance.random(count) < 0.5) - 1) >= real
        return Placebo((as_good + 1) / (_SHUFFLES + 1), _SHUFFLES)

    def _variance_of_shuffles(self) -> float:
        """Of the sum of exposure times outcome, over all shuffles within the groups."""
        groups = self._fixed.groups
        squares = np.bincount(groups, self.exposure**2) * np.bincount(groups, self._outcome**2)
        return float((squares / np.maximum(self._fixed.sizes - 1, 1)).sum())

    def _approximated(self, variance: float) -> Placebo:
        if variance <= 0:
            return Placebo(1.0, 0)
        distance = abs(self._effect) * self._spread / math.sqrt(variance)
        return Placebo(math.erfc(distance / math.sqrt(2)), 0)
