"""Whether observed smoothness agrees with other witnesses: surveys, reviewers and DORA."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean

from vibe_hooks.clock import DAY
from vibe_hooks.instruments import dora
from vibe_hooks.instruments.scales import RATING_ITEMS, SURVEY_ITEMS, Ratings, mean_rating
from vibe_hooks.levels.estimates import (
    UNDECIDED,
    Estimate,
    JudgedEstimate,
    judge,
    kappa,
    rank_correlation,
)
from vibe_hooks.levels.samples import Sample

AGREEMENT_TARGET = 0.70
MIN_PAIRS = 10
_WEEK = 7 * DAY
_FIRST_MONDAY = 4 * DAY


@dataclass(frozen=True)
class Correlation:
    """A rank correlation with one witness. `verdict` is `agrees`, `disagrees` or `undecided`."""

    source: str
    item: str
    expected_sign: int
    rho: Estimate
    verdict: str


def rater_agreement(sessions: Iterable[Ratings]) -> dict[str, JudgedEstimate]:
    """For each item, the weighted kappa over all pairs of people who rated the same session.

    With fewer than `MIN_PAIRS` such sessions there is a figure, but no verdict.
    """
    rated = list(sessions)
    return {item: _agreement(rated, item) for item in RATING_ITEMS}


def _agreement(sessions: Sequence[Ratings], item: str) -> JudgedEstimate:
    pairs = [
        (first[item], second[item], number)
        for number, ratings in enumerate(sessions)
        for (_, first), (_, second) in combinations(sorted(ratings.items()), 2)
        if item in first and item in second
    ]
    if pairs:
        firsts, seconds, numbers = zip(*pairs, strict=True)
    else:
        firsts, seconds, numbers = ((), (), ())
    found, count = kappa(firsts, seconds, numbers), len(set(numbers))
    interval = None
    if count >= MIN_PAIRS:
        interval = found.interval
    estimate = Estimate(found.value, found.standard_error, interval, count)
    return judge(estimate, AGREEMENT_TARGET, "higher")


def week_start(time: float) -> float:
    """Weeks start on Monday, in UTC."""
    return time - (time - _FIRST_MONDAY) % _WEEK


def correlations(
    samples: Sequence[Sample], deployments: Sequence[dora.Deployment]
) -> list[Correlation]:
    found = []
    for name, item in SURVEY_ITEMS.items():
        answers = [(s.observed, s.survey.get(name)) for s in samples]
        found.append(_correlation("survey", name, item.direction, answers))
    for name, item in RATING_ITEMS.items():
        grades = [(s.observed, mean_rating(s.ratings, name)) for s in samples]
        found.append(_correlation("rating", name, item.direction, grades))
    weeks = _weeks(samples, deployments)
    for name, direction in dora.DIRECTIONS.items():
        figures = [(score, getattr(week, name)) for score, week in weeks]
        found.append(_correlation("dora", name, direction, figures))
    return found


def _weeks(
    samples: Sequence[Sample], deployments: Sequence[dora.Deployment]
) -> list[tuple[float, dora.Dora]]:
    """Each week's mean smoothness and DORA figures, from the first deployment to the last."""
    if not deployments:
        return []
    scores = defaultdict(list)
    for sample in samples:
        scores[week_start(sample.time)].append(sample.observed)
    times = [deployment.time for deployment in deployments]
    return [
        (fmean(scores[start]), dora.figures(deployments, start, start + _WEEK))
        for start in scores
        if week_start(min(times)) <= start <= max(times)
    ]


def _correlation(
    source: str, item: str, sign: int, pairs: Sequence[tuple[float, float | None]]
) -> Correlation:
    known = [(score, value) for score, value in pairs if value is not None]
    rho = Estimate(count=len(known))
    if len(known) >= MIN_PAIRS:
        rho = rank_correlation([score for score, _ in known], [value for _, value in known])
    verdict = UNDECIDED
    if rho.interval and rho.interval[0] * rho.interval[1] > 0:
        if rho.interval[0] * sign > 0:
            verdict = "agrees"
        else:
            verdict = "disagrees"
    return Correlation(source, item, sign, rho, verdict)
