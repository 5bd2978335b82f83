"""Simulated users, each with a true level for every task. The model never sees that level."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from vibe_hooks.levels.formula import LEVELS, TOP_LEVEL, Answers, formula_level
from vibe_hooks.levels.logit import Floats
from vibe_hooks.levels.samples import METRICS, Sample

Random = np.random.Generator


@dataclass(frozen=True)
class User:
    """On average, a task's true level is `base + weights . answers + bend(answers)`."""

    base: float = 3
    weights: Floats = field(default_factory=lambda: np.ones(5))
    bend: Callable[[Floats], Floats | float] = lambda answers: 0.0

    def position(self, answers: Floats) -> Floats:
        return self.base + answers @ self.weights + self.bend(answers)


def _one_question(random: Random) -> User:
    return User(weights=0.3 + 1.9 * np.eye(5)[random.integers(5)])


FITS = "the formula fits"
USERS: dict[str, Callable[[Random], User]] = {
    FITS: lambda random: User(),
    "one level lower": lambda random: User(base=2),
    "two levels lower": lambda random: User(base=1),
    "one level higher": lambda random: User(base=4),
    "answers matter half as much": lambda random: User(weights=np.full(5, 0.5)),
    "one question dominates": _one_question,
    "random weights and base": lambda random: User(
        random.normal(2.7, 0.8), random.uniform(0.2, 1.8, 5)
    ),
    "lower, and the worst answer counts extra": lambda random: User(
        base=2.5, bend=lambda answers: 0.6 * answers.min(axis=1)
    ),
}


@dataclass(frozen=True)
class World:
    """What tasks come up, and how much is chance."""

    answer_shares: tuple[float, ...]  # of -2, -1, 0 and 1
    level_noise: float  # the logistic scale of a session's true level around its task's
    score_noise: float  # the standard deviation of a score around the middle of its range
    flukes: float = 0  # the share of scores that are drawn at random instead

    def tasks(self, random: Random, count: int) -> Floats:
        return random.choice([-2.0, -1, 0, 1], (count, 5), p=self.answer_shares)

    def true_levels(self, random: Random, user: User, tasks: Floats) -> list[int]:
        position = user.position(tasks) + random.logistic(0, self.level_noise, len(tasks))
        return np.clip(np.rint(position), 0, TOP_LEVEL).astype(int).tolist()

    def true_probabilities(self, user: User, tasks: Floats) -> Floats:
        distances = np.arange(TOP_LEVEL) + 0.5 - user.position(tasks)[:, None]
        at_most = 1 / (1 + np.exp(-distances / self.level_noise))
        return np.diff(at_most, prepend=0, append=1)

    def score(self, random: Random, level: int) -> float:
        if random.random() < self.flukes:
            return random.random()
        return min(max(random.normal(LEVELS[level].centre, self.score_noise), 0), 1)

    def sessions(self, random: Random, user: User, count: int) -> list[Sample]:
        """The user works at the formula's level. The metrics are noise, and a third are missing."""
        tasks = self.tasks(random, count)
        levels = self.true_levels(random, user, tasks)
        return [
            Sample(
                id=str(number),
                time=number,
                answers=answers,
                level=formula_level(answers),
                smoothness=self.score(random, level),
                before=noise_metrics(random),
            )
            for number, (answers, level) in enumerate(zip(as_answers(tasks), levels, strict=True))
        ]


WORLDS = {
    "any task": World((0.25, 0.25, 0.25, 0.25), level_noise=0.25, score_noise=0.04),
    "mostly safe tasks": World((0.1, 0.2, 0.35, 0.35), level_noise=0.15, score_noise=0.03),
    "noisy sessions": World((0.15, 0.25, 0.3, 0.3), level_noise=0.35, score_noise=0.07),
    "flukes": World((0.15, 0.25, 0.3, 0.3), level_noise=0.2, score_noise=0.05, flukes=0.1),
}


def as_answers(tasks: Floats) -> list[Answers]:
    return [Answers(*row) for row in tasks.astype(int).tolist()]


def noise_metrics(random: Random) -> dict[str, float]:
    draws = zip(METRICS, random.uniform(0.3, 1, 9), random.random(9), strict=True)
    return {name: float(value) for name, value, chance in draws if chance > 1 / 3}
