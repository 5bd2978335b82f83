"""The harness's three regressions: raw, conditioned on the confounders, and within strata."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vibe_hooks.research.data.columns import (
    Groups,
    Numbers,
    Variable,
    crossed,
    is_fixed_by,
    renumbered,
    scaled,
    varies,
)
from vibe_hooks.research.data.fixed_effects import FixedEffects
from vibe_hooks.research.data.regression import Regression

_UNITS_A_STRATUM = 10
_MOST_BINS = 20
# Each stratum uses up one row's worth of comparisons. Matching must leave this share of them.
_LEAST_LEFT = 0.5


class Matching(NamedTuple):
    """How the rows were matched."""

    strata: int
    #: The confounders that define the strata. The others are in the model only.
    on: list[str]
    #: The largest correlation of a confounder with the exposure that is left within the strata.
    imbalance: float


class MatchedFit(NamedTuple):
    """The matched regression, and which of the rows it uses."""

    regression: Regression
    rows: NDArray[np.bool_]
    matching: Matching


def conditioned_fit(exposure: Numbers, outcome: Numbers, confounders: list[Variable]) -> Regression:
    """Without confounders, this is the raw effect."""
    factors = [confounder.codes for confounder in _categorical(confounders)]
    if not factors:
        factors = [np.zeros(len(exposure), dtype=np.intp)]
    covariates = [confounder.values for confounder in _numeric(confounders)]
    return Regression(exposure, outcome, covariates, FixedEffects(factors[0], factors[1:]))


def matched_fit(
    exposure: Numbers, outcome: Numbers, confounders: list[Variable], clusters: Groups | None
) -> MatchedFit:
    units = len(exposure)
    if clusters is not None and is_fixed_by(clusters, exposure):
        units = int(clusters.max()) + 1  # only another cluster can be a row's partner
    strata, matched_on = _strata(confounders, len(exposure), units)
    unmatched = [each for each in _categorical(confounders) if each.name not in matched_on]
    if unmatched:
        kept = np.ones(len(exposure), dtype=bool)  # every row helps to estimate their effects
    else:
        kept = _where_exposure_varies(exposure, strata)
    if not kept.any():
        raise ValueError("no two rows match and differ in exposure")
    fixed = FixedEffects(renumbered(strata[kept]), [each.codes for each in unmatched])
    numeric = [confounder.values[kept] for confounder in _numeric(confounders)]
    regression = Regression(exposure[kept], outcome[kept], _curves(numeric), fixed)
    left = fixed.within_groups(scaled(exposure[kept]))
    imbalance = 0.0
    for values in filter(varies, numeric):
        imbalance = max(imbalance, abs(float(np.corrcoef(left, scaled(values))[0, 1])))
    return MatchedFit(regression, kept, Matching(len(fixed.sizes), matched_on, imbalance))


def _categorical(confounders: list[Variable]) -> list[Variable]:
    """The one with the most categories comes first."""
    found = [confounder for confounder in confounders if confounder.levels]
    return sorted(found, key=lambda confounder: (-len(confounder.levels), confounder.name))


def _numeric(confounders: list[Variable]) -> list[Variable]:
    found = [confounder for confounder in confounders if not confounder.levels]
    return sorted(found, key=lambda confounder: confounder.name)


def _curves(numeric: list[Numbers]) -> Iterator[Numbers]:
    """Bins are coarse, and a confounder may act along a curve within them."""
    for values in numeric:
        centred = scaled(values)
        yield centred
        yield centred * centred
        yield centred * centred * centred


def _where_exposure_varies(exposure: Numbers, strata: Groups) -> NDArray[np.bool_]:
    """Only such strata compare anything."""
    some_value = np.empty(strata.max() + 1)
    some_value[strata] = exposure
    differences = np.bincount(strata, exposure != some_value[strata])
    return np.asarray(differences[strata] > 0)


def _strata(confounders: list[Variable], rows: int, units: int) -> tuple[Groups, list[str]]:
    """A confounder is passed over if matching on it too would leave few units with a partner.

    In a panel, for example, each state and year has one row. Numbers are cut into as many bins
    as leave about ten units to a stratum.
    """
    strata = np.zeros(rows, dtype=np.intp)
    matched_on: list[str] = []

    def refined(name: str, codes: Groups) -> Groups:
        finer = crossed(strata, codes)
        if matched_on and units - finer.max() - 1 < _LEAST_LEFT * units:
            return strata
        matched_on.append(name)
        return finer

    for confounder in _categorical(confounders):
        strata = refined(confounder.name, confounder.codes)
    numeric = _numeric(confounders)
    room = units / _UNITS_A_STRATUM / (strata.max() + 1)
    bins = min(max(2, int(room ** (1 / max(1, len(numeric))))), _MOST_BINS)
    for confounder in numeric:
        strata = refined(confounder.name, _binned(confounder.values, bins))
    return strata, matched_on


def _binned(values: Numbers, bins: int) -> Groups:
    edges = np.unique(values)
    if len(edges) > bins:
        edges = np.quantile(values, np.linspace(0, 1, bins + 1)[1:-1])
    return np.searchsorted(edges, values)
