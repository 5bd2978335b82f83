"""The effect of one variable on another, by least squares."""

import math
from collections.abc import Iterable

import numpy as np
from scipy import special

from vibe_hooks.research.data.columns import Groups, Numbers, renumbered, scaled
from vibe_hooks.research.data.fixed_effects import FixedEffects
from vibe_hooks.research.data.saved import Slope
from vibe_hooks.research.data.verdict import SIGNIFICANCE

_NOTHING = 1e-9  # of a variable's spread, left after rounding errors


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
        self.fixed = fixed
        self._basis: list[Numbers] = []
        for covariate in covariates:
            self._add_to_basis(covariate)
        self._unit = float(np.abs(outcome).max() / np.abs(exposure).max())
        #: These two are what the confounders leave unexplained, in units of their largest values.
        self.exposure = self.unexplained(scaled(exposure))
        self.outcome = self.unexplained(scaled(outcome))
        self.rows = len(exposure)
        self.freedom = self.rows - fixed.rank - len(self._basis) - 1
        if np.abs(self.exposure).max() <= _NOTHING:
            raise ValueError("the confounders determine the exposure")
        if self.freedom < 2:
            raise ValueError("there are too few rows")
        self.spread = float(self.exposure @ self.exposure)
        self._effect = float(self.exposure @ self.outcome) / self.spread

    def _add_to_basis(self, covariate: Numbers) -> None:
        """The basis is orthonormal. A covariate that adds nothing to it is left out."""
        rest = self.unexplained(scaled(covariate))
        if np.abs(rest).max() > _NOTHING:
            rest = self.unexplained(rest)  # a second pass removes the first one's rounding errors
            self._basis.append(rest / np.linalg.norm(rest))

    def unexplained(self, values: Numbers) -> Numbers:
        """What is left of a variable once the confounders have been fitted to it."""
        rest = self.fixed.residuals(values)
        for direction in self._basis:
            rest -= direction * (direction @ rest)
        return rest

    @property
    def residuals(self) -> Numbers:
        return self.outcome - self._effect * self.exposure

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
        weights = self.exposure / self.spread
        leverage = self.fixed.leverage() + weights * self.exposure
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
        return math.sqrt(factor * float(sums @ sums)) / self.spread, count - 1
