"""The confounder harness on a table: the raw, conditioned and matched effect, and a placebo."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vibe_hooks.errors import InputError
from vibe_hooks.inputs.table import Table
from vibe_hooks.research.data.columns import (
    Numbers,
    Variable,
    position_of,
    scaled,
    variable_at,
    varies,
)
from vibe_hooks.research.data.harness import LEVELS, SIGNIFICANCE, Effect, HarnessVerdict, judge
from vibe_hooks.research.data.regression import Groups, Regression, Slope
from vibe_hooks.text import counted, listed

METHOD = "least squares with HC3 standard errors"
MATCHING = "exact on categories and on quantile bins of numbers"
MAX_IMBALANCE = 0.25

_ROWS_A_STRATUM, _MOST_BINS = 10, 20
_MOST_CELLS = 30_000_000  # rows times indicator columns
_SHUFFLES, _FEWER_SHUFFLES, _MANY_ROWS = 999, 199, 20_000


class Estimation(NamedTuple):
    """What the harness found in a table."""

    exposure: Variable
    outcome: Variable
    adjust: list[str]
    rows: int
    slopes: dict[str, Slope]
    strata: int
    #: The largest correlation of a confounder with the exposure that is left within the strata.
    imbalance: float
    shuffles: int
    placebo_p_value: float
    verdict: HarnessVerdict


def estimate(table: Table, exposure: str, outcome: str, adjust: Sequence[str]) -> Estimation:
    """All three effects come from the rows that have every one of these columns."""
    positions = [position_of(table, name) for name in (exposure, outcome, *adjust)]
    try:
        if len(set(positions)) < len(positions):
            raise ValueError("a column is named twice")
        cause, effect, *confounders = _complete([variable_at(table, at) for at in positions])
        for variable in (cause, effect):
            _refuse_unfit(variable)
        whole = np.zeros(len(cause.values), dtype=np.intp)
        raw = Regression(cause.values, effect.values, [], whole)
        conditioned = _conditioned(cause.values, effect.values, confounders)
        matched, strata, imbalance = _matched(cause.values, effect.values, confounders)
        slopes = dict(zip(LEVELS, (raw.slope(), conditioned.slope(), matched.slope()), strict=True))
    except ValueError as error:
        fix = "Choose other columns, or fewer to adjust for."
        raise InputError(table.name, None, f"no effect can be estimated: {error}", fix) from None
    shuffles = _SHUFFLES if len(whole) < _MANY_ROWS else _FEWER_SHUFFLES
    placebo = matched.placebo_p_value(shuffles)
    names = [confounder.name for confounder in confounders]
    verdict = _verdict(list(slopes.values()), placebo)
    return Estimation(
        cause, effect, names, len(table.rows), slopes, strata, imbalance, shuffles, placebo, verdict
    )


def _complete(variables: list[Variable]) -> list[Variable]:
    known = ~np.isnan([variable.values for variable in variables]).any(axis=0)
    if not known.any():
        raise ValueError("no row has all of these columns")
    complete = []
    for name, values, levels in variables:
        if levels:
            codes, renumbered = np.unique(values[known], return_inverse=True)
            present = tuple(levels[int(code)] for code in codes)
            complete.append(Variable(name, renumbered.astype(float), present))
        else:
            complete.append(Variable(name, values[known]))
    return complete


def _refuse_unfit(variable: Variable) -> None:
    if not varies(variable.values):
        raise ValueError(f"{variable.name} has only one value")
    if len(variable.levels) > 2:
        kinds = f"{len(variable.levels)} categories ({listed(variable.levels, 3)})"
        raise ValueError(f"{variable.name} has {kinds}, and needs numbers or two")


def _conditioned(exposure: Numbers, outcome: Numbers, confounders: list[Variable]) -> Regression:
    """The confounder with the most categories gives the groups, and the others get indicators."""
    categorical = sorted((c for c in confounders if c.levels), key=lambda c: -len(c.levels))
    if sum(len(c.levels) for c in categorical[1:]) * len(exposure) > _MOST_CELLS:
        raise ValueError(f"{categorical[1].name} has too many categories")
    covariates = [confounder.values for confounder in confounders if not confounder.levels]
    for confounder in categorical[1:]:
        codes = range(1, len(confounder.levels))
        covariates += [(confounder.values == code).astype(float) for code in codes]
    groups = _crossed([confounder.values for confounder in categorical[:1]], len(exposure))
    return Regression(exposure, outcome, covariates, groups)


def _matched(
    exposure: Numbers, outcome: Numbers, confounders: list[Variable]
) -> tuple[Regression, int, float]:
    """Only strata in which the exposure varies compare anything. Also their count and imbalance."""
    strata = _strata(confounders, len(exposure))
    some_value = np.empty(strata.max() + 1)
    some_value[strata] = exposure
    kept = np.isin(strata, strata[exposure != some_value[strata]])
    if not kept.any():
        raise ValueError(f"no two of {counted(len(kept), 'row')} match and differ in exposure")
    numeric = [confounder.values[kept] for confounder in confounders if not confounder.levels]
    groups = np.unique(strata[kept], return_inverse=True)[1]
    # Bins are coarse, and a confounder may act along a curve within them.
    curves = [scaled(values) ** power for values in numeric for power in (1, 2, 3)]
    regression = Regression(exposure[kept], outcome[kept], curves, groups)
    left = regression.within_groups(exposure[kept])
    correlations = [np.corrcoef(left, values)[0, 1] for values in numeric if varies(values)]
    return regression, int(groups.max()) + 1, float(max(map(abs, correlations), default=0))


def _strata(confounders: list[Variable], rows: int) -> Groups:
    """Numbers are cut into as many bins as leave about ten rows to a stratum."""
    categories = [confounder.values for confounder in confounders if confounder.levels]
    numeric = [confounder.values for confounder in confounders if not confounder.levels]
    room = rows / _ROWS_A_STRATUM / (_crossed(categories, rows).max() + 1)
    bins = min(max(2, int(room ** (1 / max(1, len(numeric))))), _MOST_BINS)
    for values in numeric:
        if len(np.unique(values)) > bins:
            edges = np.quantile(values, np.linspace(0, 1, bins + 1)[1:-1])
            values = np.searchsorted(edges, values).astype(float)
        categories.append(values)
    return _crossed(categories, rows)


def _crossed(columns: list[Numbers], rows: int) -> Groups:
    """A number for each combination of values."""
    combinations = np.column_stack([np.zeros(rows), *columns])
    return np.unique(combinations, axis=0, return_inverse=True)[1].reshape(rows)


def _verdict(slopes: list[Slope], placebo_p_value: float) -> HarnessVerdict:
    if slopes[0].effect == 0:
        return HarnessVerdict("INCONCLUSIVE", "there is no raw effect", (0.0, 0.0))
    verdict = judge([Effect(s.effect, is_clear=s.p_value <= SIGNIFICANCE) for s in slopes])
    if verdict.verdict == "ROBUST" and placebo_p_value > SIGNIFICANCE:
        reason = f"a shuffled exposure does as well {placebo_p_value:.0%} of the time"
        return HarnessVerdict("INCONCLUSIVE", reason, verdict.kept)
    return verdict
