"""Finds the columns that group a table's rows by subject, site or the like.

Rows of one subject resemble each other, so counting each as new evidence makes an interval far
too narrow.
"""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import special

from vibe_hooks.errors import InputError
from vibe_hooks.inputs.table import Table
from vibe_hooks.research.data.columns import (
    Groups,
    Numbers,
    first_values,
    is_fixed_by,
    renumbered,
    scaled,
)
from vibe_hooks.research.data.levels import conditioned_fit
from vibe_hooks.research.data.regression import Regression
from vibe_hooks.research.data.sample import StudyData, names_a_unit

_FRACTION = re.compile(r"[-+]?\d*[.,]\d*[1-9]\d*(?:e[-+]?\d+)?", re.IGNORECASE)
# With fewer groups, a column is a factor such as sex or arm, unless its name says otherwise.
_FEWEST_GROUPS = 4
_ENOUGH_GROUPS = 10
_SIGNIFICANCE = 0.01
_LEAST_INFLATION = 1.2
_LARGEST_SHARE = 1 / 3
_EMPTY = ("", "NA")


class Clustering(NamedTuple):
    """A column that groups the rows, and how much that inflates the variance of the effect."""

    name: str
    groups: Groups
    #: Whether the table calls for it. If not, it is one more reading that the effect must survive.
    is_evident: bool = True
    inflation: float = 1.0

    @property
    def size(self) -> int:
        """The number of clusters."""
        return int(self.groups.max()) + 1


def find_clusterings(table: Table, sample: StudyData) -> list[Clustering]:
    """The evident ones come first, and of those the one that matters most."""
    fit = _fit(sample, sample.likely_codes)
    # Among many columns, some would seem to group the rows by chance.
    level = min(_SIGNIFICANCE, 0.05 / len(table.header.cells))
    found = []
    for at, name in enumerate(table.header.cells):
        if at in sample.measured or (not names_a_unit(name) and _holds_measurements(table, at)):
            continue
        groups = _groups_in(table, at, sample.rows)
        count = int(groups.max()) + 1
        if count < _FEWEST_GROUPS and names_a_unit(name):
            _refuse_if_assigned(table, name, groups, sample)
        if not _FEWEST_GROUPS <= count < len(groups):
            continue
        if names_a_unit(name) or name in sample.analysis.adjust:
            clustering = _of_a_known_column(name, groups, sample, fit)
        else:
            numbers = _numbers_in(table, at, sample.rows)
            clustering = _of_another_column(name, groups, numbers, sample, fit, level)
        if clustering:
            found.append(clustering)
    return sorted(found, key=lambda each: (not each.is_evident, -each.inflation))


def _refuse_if_assigned(table: Table, name: str, groups: Groups, sample: StudyData) -> None:
    """With one cage for each arm, no interval can tell the treatment from the cage."""
    if is_fixed_by(groups, sample.exposure.values):
        problem = (
            f"{sample.exposure.name} differs only between the {groups.max() + 1} values of {name}, "
            "which are too few to show an effect"
        )
        fix = f"If {name} is not a subject or a site, add --independent."
        raise InputError(table.name, None, problem, fix)


def _of_a_known_column(
    name: str, groups: Groups, sample: StudyData, fit: Regression
) -> Clustering | None:
    """It is a confounder, or is named like a unit. If it has many groups, it is always tried."""
    is_named = names_a_unit(name)
    if name in sample.possible_codes and name not in sample.likely_codes:
        try:
            fit = _fit(sample, (*sample.likely_codes, name))
        except ValueError:
            return None  # reading it as a code will say why
    inflation = max(_by_resemblance(fit, groups), _by_sums(fit, groups))
    is_assigned = is_named and is_fixed_by(groups, sample.exposure.values)
    if is_assigned or inflation >= _LEAST_INFLATION:
        return Clustering(name, groups, True, inflation)
    is_category = any(each.name == name and each.levels for each in sample.confounders)
    if (is_named or is_category) and groups.max() + 1 >= _ENOUGH_GROUPS:
        return Clustering(name, groups, False, inflation)
    return None


def _of_another_column(
    name: str,
    groups: Groups,
    numbers: Numbers | None,
    sample: StudyData,
    fit: Regression,
    level: float,
) -> Clustering | None:
    """It may as well be a factor such as education, a quantity, or a label of the exposure."""
    count = int(groups.max()) + 1
    is_assigned = is_fixed_by(groups, sample.exposure.values)
    if np.bincount(groups).max() > _LARGEST_SHARE * len(groups):
        return None  # mostly one value, as with incomes of 0
    if count < _ENOUGH_GROUPS:
        is_label = len(np.unique(sample.exposure.values)) == count
        if is_label or not is_assigned:
            return None
    elif numbers is not None and not is_assigned and _is_quantity(numbers, fit, groups):
        return None
    inflation = _by_resemblance(fit, groups, level)
    if numbers is None:
        inflation = max(inflation, _by_sums(fit, groups, level))
    if inflation >= _LEAST_INFLATION:
        return Clustering(name, groups, True, inflation)
    if is_assigned and _ENOUGH_GROUPS <= count <= len(groups) / 2:
        return Clustering(name, groups, False, inflation)
    return None


def _fit(sample: StudyData, codes: tuple[str, ...]) -> Regression:
    """Dependence is judged by what is left once the confounders have had their say."""
    confounders = []
    if not sample.analysis.is_trial:
        confounders = sample.confounders_with_codes(codes)
    return conditioned_fit(sample.exposure.values, sample.outcome.values, confounders)


def _holds_measurements(table: Table, at: int) -> bool:
    sample = first_values(table, at)[:200]
    return 10 * sum(bool(_FRACTION.fullmatch(cell)) for cell in sample) > len(sample)


def _groups_in(table: Table, at: int, rows: NDArray[np.bool_]) -> Groups:
    """A group for each different cell, and for each row that has none."""
    # Hashes take far less memory than a million different texts would.
    parts = [np.fromiter(map(hash, cells), dtype=np.int64) for cells in table.column(at)]
    hashes = np.concatenate(parts)[rows]
    _, firsts, groups = np.unique(hashes, return_index=True, return_inverse=True)
    groups = np.argsort(np.argsort(firsts))[groups]  # in the table's order, as hashes vary by run
    empty = np.flatnonzero(np.isin(hashes, [hash(cell) for cell in _EMPTY]))
    groups[empty] = len(firsts) + np.arange(len(empty))
    return renumbered(groups)


def _numbers_in(table: Table, at: int, rows: NDArray[np.bool_]) -> Numbers | None:
    """None for a column of text."""
    parts = []
    for cells in table.column(at):
        try:
            numbers = {cell: float(cell) for cell in set(cells).difference(_EMPTY)}
        except ValueError:
            return None
        parts.append(np.array([numbers.get(cell, 0.0) for cell in cells]))
    values: Numbers = np.concatenate(parts)[rows]
    values[~np.isfinite(values)] = 0
    return values


def _is_quantity(numbers: Numbers, fit: Regression, groups: Groups) -> bool:
    """Neighbouring ages resemble each other, and neighbouring ids do not."""
    return _follows(numbers, fit.residuals, groups) or _follows(numbers, fit.exposure, groups)


def _follows(numbers: Numbers, values: Numbers, groups: Groups) -> bool:
    """Whether the groups' means lie along a cubic curve of their numbers."""
    sizes = np.bincount(groups)
    weights = np.sqrt(sizes)
    means = np.bincount(groups, values) / weights
    powers = np.vander(scaled(np.bincount(groups, numbers) / sizes), 4) * weights[:, np.newaxis]
    curve = powers @ np.linalg.lstsq(powers, means, rcond=None)[0]
    unexplained = max(float((means - curve) @ (means - curve)), 1e-300)
    ratio = float(curve @ curve) / 3 / (unexplained / (len(sizes) - 4))
    return bool(special.fdtrc(3, len(sizes) - 4, ratio) < _SIGNIFICANCE / 10)


def _variance_ratio(values: Numbers, groups: Groups) -> float:
    """The F statistic: the variance between the groups over that within them."""
    sizes = np.bincount(groups)
    between = float((np.bincount(groups, values) ** 2 / sizes).sum())
    total = float(values @ values)
    within = max(total - between, 1e-12 * total, 1e-300)
    return between / (len(sizes) - 1) / (within / (len(values) - len(sizes)))


def _resemblance(values: Numbers, groups: Groups) -> float:
    """The intraclass correlation, from 0 to 1."""
    ratio = _variance_ratio(values, groups)
    return max(0.0, (ratio - 1) / (ratio - 1 + len(groups) / (int(groups.max()) + 1)))


def _by_resemblance(fit: Regression, groups: Groups, level: float = _SIGNIFICANCE) -> float:
    """Moulton's factor, for groups that differ both in the exposure and in the outcome."""
    sizes, residuals = np.bincount(groups), fit.residuals
    ratio = _variance_ratio(residuals, groups)
    if special.fdtrc(len(sizes) - 1, len(groups) - len(sizes), ratio) > level:
        return 1.0
    companions = float(sizes @ sizes) / len(groups) - 1
    return 1 + companions * _resemblance(fit.exposure, groups) * _resemblance(residuals, groups)


def _by_sums(fit: Regression, groups: Groups, level: float = _SIGNIFICANCE) -> float:
    """The clustered variance over the plain one. It also sees a drift within each group."""
    scores = fit.exposure * fit.residuals
    sums = np.bincount(groups, scores)
    if len(sums) < _ENOUGH_GROUPS or not scores.any():
        return 1.0
    squares = np.bincount(groups, scores**2)
    ratio = float(sums @ sums) / float(squares.sum())
    freedom = float(squares.sum()) ** 2 / float(squares @ squares)
    if special.chdtrc(freedom, ratio * freedom) > level:
        return 1.0
    return ratio
