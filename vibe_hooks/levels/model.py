"""What the sessions teach: an ordered logit, refitted from priors centred on the formula.

Nobody knows beforehand how far a user is from the formula, or in which way. So the fit is made
under several priors, and each counts as much as it foresaw the sessions.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vibe_hooks.levels import logit
from vibe_hooks.levels.features import FEATURES, feature_rows, usual_metrics
from vibe_hooks.levels.formula import BASE_LEVEL, Answers
from vibe_hooks.levels.logit import CUTS, Floats, Gaussian, Likelihood
from vibe_hooks.levels.noise import label_chances
from vibe_hooks.levels.samples import METRICS, Metrics, Sample

_QUESTIONS = len(Answers._fields)
_ANSWER = np.repeat([1.0, 0, 0], [_QUESTIONS, len(METRICS), CUTS])
_METRIC = np.repeat([0, 1.0, 0], [_QUESTIONS, len(METRICS), CUTS])
_CUT = 1 - _ANSWER - _METRIC
# The formula as parameters, in units of one level.
FORMULA = np.concatenate([_ANSWER[:-CUTS], np.arange(CUTS) + 0.5 - BASE_LEVEL])


class _Spread(NamedTuple):
    """How far from the formula a user may be: standard deviations, in levels."""

    offset: float  # of all advice
    slope: float  # of all answers' weights together
    answer: float  # of each answer's weight
    metric: float  # of each metric's weight
    cut: float  # of each border between two levels

    def covariance(self) -> Floats:
        each = self.answer * _ANSWER + self.metric * _METRIC + self.cut * _CUT
        together = np.array([self.offset * _CUT, self.slope * _ANSWER])
        return np.asarray(np.diag(each**2) + together.T @ together)


# With the share of belief that each has before any session.
_SPREADS = (
    (0.45, _Spread(0.15, 0.03, 0.03, 0.02, 0.08)),  # the formula fits
    (0.20, _Spread(1.0, 0.1, 0.06, 0.02, 0.12)),  # it is too bold or too timid throughout
    (0.10, _Spread(1.0, 0.45, 0.1, 0.02, 0.2)),  # the answers matter more, or less
    (0.20, _Spread(0.9, 0.3, 0.5, 0.02, 0.15)),  # some answers matter more than others
    (0.05, _Spread(1.0, 0.3, 0.4, 0.25, 0.3)),  # recent history matters too
)
# Logits to a level: the higher, the less a session's score is left to chance.
_SHARPNESS = ((0.2, 1.6), (0.45, 3.2), (0.35, 6.4))
_SHARPNESS_SPREAD = 0.25
_BETWEEN_DEVELOPERS = _Spread(0.6, 0.15, 0.25, 0.02, 0.1)
# A new assistant or project can make the user, from one session on, like another developer.
_CHANGED_AGO = (8, 16, 32, 64, 128, 256)  # sessions
_CHANGE = 0.02  # the share of belief in each


class _Belief(NamedTuple):
    """The posterior under one prior, and the logarithm of its share in the mixture."""

    log_share: float
    parameters: Gaussian


@dataclass(frozen=True)
class Model:
    """The fitted model of the right level, and how many sessions taught it."""

    beliefs: Sequence[_Belief]
    usual: Floats
    own_sessions: int
    sessions_elsewhere: int
    team_sessions: int

    def probabilities(self, answers: Sequence[Answers], metrics: Sequence[Metrics]) -> Floats:
        """For each task, how likely each level is to prove right."""
        rows = feature_rows(answers, metrics, self.usual)
        each = [logit.probabilities(belief.parameters, rows) for belief in self.beliefs]
        return np.tensordot(self._shares(), each, 1).astype(np.float64)

    def in_levels(self) -> tuple[float, Floats]:
        """The base and the 14 weights, to compare with the formula's 3, 1s and 0s."""
        mean = self._shares() @ np.array([belief.parameters.mean for belief in self.beliefs])
        # Scores that skip the middle levels squeeze the cuts together, and would inflate all.
        mean = mean / max(_sharpness(mean), 1)
        return CUTS / 2 - float(mean[-CUTS:].mean()), mean[: len(FEATURES)]

    def _shares(self) -> Floats:
        logs = np.array([belief.log_share for belief in self.beliefs])
        return np.asarray(np.exp(logs - np.logaddexp.reduce(logs)))


def teaching(samples: Sequence[Sample]) -> list[Sample]:
    """The samples that the model can learn from, oldest first."""
    return sorted((s for s in samples if s.answers is not None), key=lambda s: (s.time, s.id))


def learn(samples: Sequence[Sample]) -> Model:
    """A team's sessions are the prior for the user's elsewhere, and those for the ones here."""
    usable = teaching(samples)
    team = [sample for sample in usable if sample.developer is not None]
    elsewhere = [sample for sample in usable if sample.developer is None and sample.elsewhere]
    here = [sample for sample in usable if sample.developer is None and not sample.elsewhere]
    usual = usual_metrics([sample.before for sample in usable])
    beliefs = _formula_priors()
    for number, circle in enumerate(filter(None, (team, elsewhere, here))):
        if number:
            # However many came before, these may be unlike them, and like the formula.
            best = max(beliefs, key=lambda belief: belief.log_share).parameters
            beliefs = [_Belief(np.log(0.7), _widened(best)), *_scaled(_formula_priors(), 0.3)]
        beliefs = _updated(beliefs, circle, usual)
    beliefs = [_Belief(share, _sensible(parameters)) for share, parameters in beliefs]
    return Model(beliefs, usual, len(here), len(elsewhere), len(team))


def _sensible(known: Gaussian) -> Gaussian:
    """The nearest belief under which no safer answer calls for less trust."""
    mean, covariance = known
    for _ in range(_QUESTIONS):
        worst = int(mean[:_QUESTIONS].argmin())
        if mean[worst] > -1e-9:
            break
        # The belief on condition that this weight is 0.
        along = covariance[worst] / covariance[worst, worst]
        mean = mean - along * mean[worst]
        covariance = covariance - np.outer(along, covariance[worst])
    return Gaussian(np.concatenate([mean[:-CUTS], np.sort(mean[-CUTS:])]), known.covariance)


def _formula_priors() -> list[_Belief]:
    stretch = _SHARPNESS_SPREAD**2 * np.outer(FORMULA, FORMULA)
    return [
        _Belief(
            np.log(share * likely),
            Gaussian(sharpness * FORMULA, sharpness**2 * (spread.covariance() + stretch)),
        )
        for share, spread in _SPREADS
        for likely, sharpness in _SHARPNESS
    ]


def _scaled(beliefs: Sequence[_Belief], share: float) -> list[_Belief]:
    return [_Belief(belief.log_share + np.log(share), belief.parameters) for belief in beliefs]


def _sharpness(parameters: Floats) -> float:
    return float(np.diff(parameters[-CUTS:]).mean())


def _widened(known: Gaussian) -> Gaussian:
    """What a belief about some says about someone else."""
    between = _sharpness(known.mean) ** 2 * _BETWEEN_DEVELOPERS.covariance()
    stretch = _SHARPNESS_SPREAD**2 * np.outer(known.mean, known.mean)
    return Gaussian(known.mean, known.covariance + between + stretch)


def _updated(beliefs: Sequence[_Belief], samples: Sequence[Sample], usual: Floats) -> list[_Belief]:
    """Each belief after these sessions, and the beliefs that something changed among them."""
    answers = [sample.answers for sample in samples if sample.answers]
    rows = feature_rows(answers, [sample.before for sample in samples], usual)
    chances = label_chances(samples)

    def after(belief: _Belief, part: slice) -> _Belief:
        fit = logit.fit(Likelihood(rows[part], chances[part]), belief.parameters)
        return _Belief(belief.log_share + fit.log_evidence, fit.posterior)

    updated = [after(belief, slice(None)) for belief in beliefs]
    best = beliefs[int(np.argmax([belief.log_share for belief in updated]))]
    for ago in _CHANGED_AGO:
        if len(samples) >= ago + _CHANGED_AGO[0]:
            earlier = after(best, slice(-ago))
            changed = _Belief(earlier.log_share + np.log(_CHANGE), _widened(earlier.parameters))
            updated.append(after(changed, slice(-ago, None)))
    return updated
