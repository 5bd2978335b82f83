"""The chance that a piece of work will need a fix within two weeks.

A logistic regression, fitted on public histories, is the prior. The repository's own commits then
move its weights. A commit that is younger than two weeks counts for the time that it has had.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from vibe_hooks.levels import fix_prior, purposes
from vibe_hooks.levels.fix_features import Features, features_of
from vibe_hooks.levels.logit import Floats, sigmoid
from vibe_hooks.levels.past_work import LATEST_FIX, FileWork, PastWork, share_of_fixes_seen

# What a forecast knows of the work. Each has its own weights.
TASK = "task"
FILES = "files"
DIFF = "diff"

_PURPOSES = ("feature", "fix", "removal", "chore")
# How far a repository may be from the prior, in logits: overall, and for a feature's deviation.
# They are small, as fixes come in bursts, and a model that chases each burst ranks work worse.
_RATE_SPREAD = 0.05
_WEIGHT_SPREAD = 0.025
_TOLERANCE = 3.0  # standard deviations by which the count of fixes may miss the forecasts
_HALF_LIFE = 100  # commits
_NEWTON_STEPS = 3
_FEWEST_FOR_USUAL = 15  # with fewer commits, the public histories say what is usual
_FURTHEST = 3.0  # deviations from a feature's mean; the fit has seen little beyond


class FixForecast(NamedTuple):
    """The chance, what it rests on, and what each feature adds to its logit."""

    chance: float
    basis: str
    effects: Mapping[str, float]  # against the usual commit here


class FixModel:
    """Forecasts for one repository, at any moment of its history."""

    def __init__(self, past: PastWork, features: Mapping[str, Sequence[float]]) -> None:
        """`features` are those of `features_of_commits`."""
        self.past = past
        places = [place for place, commit in enumerate(past.commits) if commit.id in features]
        self.commits = [past.commits[place] for place in places]
        self._places = np.array(places)
        self._rows = standardised([features[commit.id] for commit in self.commits])
        self._times = np.array([commit.time for commit in self.commits], dtype=float)
        self._first_fixes = np.array([past.first_fix(each) or np.inf for each in self.commits])
        ages = np.linspace(0, LATEST_FIX, 14 * 24 + 1)
        self._seen_by_age = ages, np.array([share_of_fixes_seen(age) for age in ages])

    def forecast(self, task: str, edits: Sequence[FileWork], now: float) -> FixForecast:
        """`edits` are of the files that count. Without any, the task's words must do."""
        basis = TASK
        if any(edit.added for edit in edits):
            basis = DIFF
        elif edits:
            basis = FILES
        count, purpose = self.past.count_until(now), purposes.purpose_of(task)
        known = int(np.searchsorted(self._places, count))
        row = standardised([features_of(purpose, edits, self.past, count, now)])[0]
        usual = self._rows[:known].sum(axis=0) / (known + _FEWEST_FOR_USUAL)
        if purpose == purposes.UNKNOWN:
            row[1 : 1 + len(_PURPOSES)] = usual[1 : 1 + len(_PURPOSES)]
        weights = self._weights(basis, known, now)
        effects = dict(zip(Features._fields, (weights * (row - usual))[1:].tolist(), strict=True))
        return FixForecast(float(sigmoid(row @ weights)), basis, effects)

    def past_forecast(self, number: int, basis: str) -> float:
        """What would have been said of `commits[number]` just before it was made."""
        weights = self._weights(basis, number, self.commits[number].time)
        return float(sigmoid(self._rows[number] @ weights))

    def _weights(self, basis: str, known: int, now: float) -> Floats:
        """The most probable weights, given what the first `known` commits had shown by `now`."""
        prior = np.array(fix_prior.weights(basis))
        used = prior != 0
        rows = self._rows[:known, used]
        is_fixed = (self._first_fixes[:known] < now).astype(float)
        seen = np.interp(now - self._times[:known], *self._seen_by_age)
        importance = 0.5 ** (np.arange(known, 0, -1) / _HALF_LIFE)
        precision = np.diag([_RATE_SPREAD**-2] + [_WEIGHT_SPREAD**-2] * (int(used.sum()) - 1))
        weights = prior[used]
        for _ in range(_NEWTON_STEPS):
            chance = sigmoid(rows @ weights)
            # The chance that a commit is one that gets fixed, given what has been seen of it.
            outcome = np.where(is_fixed, 1.0, chance * (1 - seen) / (1 - chance * seen))
            slope = rows.T @ (importance * (outcome - chance)) - precision @ (weights - prior[used])
            curvature = rows.T * (importance * seen * chance * (1 - chance)) @ rows + precision
            weights = weights + np.linalg.solve(curvature, slope)
        weights[0] += _rate_correction(rows @ weights, is_fixed, seen, importance)
        prior[used] = weights
        return prior


def _rate_correction(logits: Floats, is_fixed: Floats, seen: Floats, importance: Floats) -> float:
    """The least shift of all logits after which they fit the number of fixes that came.

    It is 0 for most repositories, and keeps the forecast honest in one that is unlike them.
    """
    observed = float(importance @ is_fixed)

    def miss(shift: float) -> float:
        chances = sigmoid(logits + shift) * seen
        deviation = np.sqrt(importance @ (chances * (1 - chances)) + 0.25)
        return float((observed - importance @ chances) / deviation)

    if abs(miss(0)) <= _TOLERANCE:
        return 0.0
    direction = float(np.sign(miss(0)))
    near, far = 0.0, 5.0
    while far - near > 0.005:
        middle = (near + far) / 2
        if direction * miss(direction * middle) > _TOLERANCE:
            near = middle
        else:
            far = middle
    return direction * near


def standardised(features: Sequence[Sequence[float]]) -> Floats:
    """A row for each piece of work: a 1, and then its features in deviations from their means."""
    table = np.array(features, dtype=float).reshape(-1, len(Features._fields))
    means, deviations = np.array([fix_prior.SCALES[name] for name in Features._fields]).T
    scaled = (table - means) / deviations
    counts = slice(len(_PURPOSES), None)
    scaled[:, counts] = scaled[:, counts].clip(-_FURTHEST, _FURTHEST)
    return np.hstack([np.ones((len(table), 1)), scaled])
