"""How well the chance of a fix would have foretold a repository's own history."""

from dataclasses import dataclass
from math import sqrt

import numpy as np
from numpy.typing import ArrayLike

from vibe_hooks.levels.fix_chance import DIFF, FILES, FixModel
from vibe_hooks.levels.logit import Floats
from vibe_hooks.levels.past_work import LATEST_FIX

FEWEST_OF_EACH = 10  # fixed and unfixed commits, for an AUC to mean something
_BANDS = 10


@dataclass(frozen=True)
class ChanceBand:
    """One row of the reliability diagram: the commits whose forecast lay from `low` to `high`."""

    low: float
    high: float
    commits: int
    forecast: float  # the mean
    fixed: float  # the share
    interval: tuple[float, float]  # 95%, of that share


@dataclass(frozen=True)
class Ranking:
    """How often a commit that was fixed later ranked above one that was not. Chance is 0.5."""

    auc: float
    standard_error: float


@dataclass(frozen=True)
class FixBacktest:
    """Forecasts against outcomes. A figure that cannot be computed is None."""

    commits: int  # those that wrote code and have had their two weeks
    too_young: int
    fixed: int = 0
    mean_forecast: float | None = None
    ece: float | None = None
    brier: float | None = None
    from_files: Ranking | None = None
    from_diff: Ranking | None = None
    file_count: Ranking | None = None
    bands: tuple[ChanceBand, ...] = ()


def backtest_fixes(model: FixModel, now: float) -> FixBacktest:
    """Each commit is foreseen from its subject, its paths and what had happened before it."""
    commits = [commit for commit in model.commits if commit.time + LATEST_FIX <= now]
    too_young = len(model.commits) - len(commits)
    if not commits:
        return FixBacktest(0, too_young)
    fixed = np.array([model.past.first_fix(commit) is not None for commit in commits])
    numbers = range(len(commits))
    chances = np.array([model.past_forecast(number, FILES) for number in numbers])
    return FixBacktest(
        commits=len(commits),
        too_young=too_young,
        fixed=int(fixed.sum()),
        mean_forecast=float(chances.mean()),
        ece=calibration_error(chances, fixed),
        brier=float(((chances - fixed) ** 2).mean()),
        from_files=ranking(chances, fixed),
        from_diff=ranking([model.past_forecast(number, DIFF) for number in numbers], fixed),
        file_count=ranking([len(commit.edits) for commit in commits], fixed),
        bands=_bands(chances, fixed),
    )


def ranking(values: ArrayLike, fixed: ArrayLike) -> Ranking | None:
    """A tie counts half. The error is DeLong's, which takes the commits as independent."""
    scores, is_fixed = np.asarray(values, dtype=float), np.asarray(fixed, dtype=bool)
    if min(is_fixed.sum(), (~is_fixed).sum()) < FEWEST_OF_EACH:
        return None
    in_order = (1 + np.sign(np.subtract.outer(scores[is_fixed], scores[~is_fixed]))) / 2
    variance = 0.0
    for means in (in_order.mean(axis=0), in_order.mean(axis=1)):
        variance += means.var(ddof=1) / len(means)
    return Ranking(float(in_order.mean()), sqrt(variance))


def calibration_error(chances: ArrayLike, fixed: ArrayLike) -> float:
    """Each band's gap between forecast and outcome, unsigned, weighted by its commits."""
    bands = _bands(chances, fixed)
    gaps = sum(band.commits * abs(band.forecast - band.fixed) for band in bands)
    return gaps / sum(band.commits for band in bands)


def _bands(forecasts: ArrayLike, outcomes: ArrayLike) -> tuple[ChanceBand, ...]:
    chances, fixed = np.asarray(forecasts, dtype=float), np.asarray(outcomes, dtype=float)
    numbers = np.minimum((chances * _BANDS).astype(int), _BANDS - 1)
    bands = []
    for number in np.unique(numbers).tolist():
        within = numbers == number
        band = ChanceBand(
            low=number / _BANDS,
            high=(number + 1) / _BANDS,
            commits=int(within.sum()),
            forecast=float(chances[within].mean()),
            fixed=float(fixed[within].mean()),
            interval=_wilson_interval(fixed[within]),
        )
        bands.append(band)
    return tuple(bands)


def _wilson_interval(outcomes: Floats) -> tuple[float, float]:
    share, weight = float(outcomes.mean()), 1.96**2 / len(outcomes)
    centre = (share + weight / 2) / (1 + weight)
    margin = sqrt(weight * share * (1 - share) + weight**2 / 4) / (1 + weight)
    return max(0.0, centre - margin), min(1.0, centre + margin)
