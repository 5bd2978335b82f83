"""Takes the effects of categories out of a variable, without a column for each category."""

import numpy as np
from scipy import sparse

from vibe_hooks.research.data.columns import Groups, Numbers

MAX_FURTHER_CATEGORIES = 4000

_CELLS_AT_A_TIME = 2_000_000
_ROUNDING = 1e-10


class FixedEffects:
    """An intercept for each of `groups`, and one for each category of the `others`.

    The groups are removed by subtracting their means, so thousands cost no more than two. The
    others need a square matrix of their number. All are numbered from 0 without gaps.
    """

    def __init__(self, groups: Groups, others: list[Groups]) -> None:
        self.groups = groups
        self.sizes = np.bincount(groups)
        #: How many intercepts the data can tell apart.
        self.rank = len(self.sizes)
        self._others: list[Groups] = []
        self._width = 0
        for codes in others:
            self._others.append(codes + self._width)
            self._width += int(codes.max()) + 1
        if self._width > MAX_FURTHER_CATEGORIES:
            raise ValueError(f"several confounders have over {MAX_FURTHER_CATEGORIES:,} categories")
        if others:
            self._solve_for_others()

    def _solve_for_others(self) -> None:
        shape = (len(self.sizes), self._width)
        # How many rows each group has in each category, and how many each two categories share.
        counts = sparse.csr_array(shape)
        products = np.zeros((self._width, self._width))
        for codes in self._others:
            counts = counts + sparse.csr_array((np.ones(len(codes)), (self.groups, codes)), shape)
            for other in self._others:
                np.add.at(products, (codes, other), 1.0)
        #: For each group, the share of its rows in each of the other categories.
        self._shares = sparse.csr_array(counts.multiply(1 / self.sizes[:, np.newaxis]))
        products -= (counts.T @ self._shares).toarray()
        strengths, directions = np.linalg.eigh(products)
        kept = strengths > _ROUNDING * max(strengths[-1], len(self.groups))
        directions = directions[:, kept] / np.sqrt(strengths[kept])
        self._inverse = directions @ directions.T
        self.rank += int(kept.sum())

    def within_groups(self, values: Numbers) -> Numbers:
        means = np.bincount(self.groups, values) / self.sizes
        return np.asarray(values - means[self.groups], dtype=float)

    def residuals(self, values: Numbers) -> Numbers:
        """What the intercepts leave unexplained."""
        within = self.within_groups(values)
        if not self._others:
            return within
        sums = np.zeros(self._width)
        for codes in self._others:
            sums += np.bincount(codes, within, self._width)
        effects = self._inverse @ sums
        for codes in self._others:
            within -= effects[codes]
        return self.within_groups(within)

    def leverage(self) -> Numbers:
        """How much each row's own value counts in what the intercepts predict for it."""
        leverage = 1 / self.sizes[self.groups]
        if not self._others:
            return leverage
        # With a row's indicators d, its group's shares m and the inverse P: (d - m)' P (d - m).
        for first in self._others:
            for second in self._others:
                leverage += self._inverse[first, second]
        step = max(1, _CELLS_AT_A_TIME // self._width)
        for start in range(0, len(self.sizes), step):
            shares = self._shares[start : start + step]
            weighted = shares @ self._inverse
            rows = np.flatnonzero((self.groups >= start) & (self.groups < start + step))
            groups = self.groups[rows] - start
            leverage[rows] += shares.multiply(weighted).sum(axis=1)[groups]
            for codes in self._others:
                leverage[rows] -= 2 * weighted[groups, codes[rows]]
        return leverage
