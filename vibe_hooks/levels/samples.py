"""A finished session, as the model and the statistics see it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from vibe_hooks.levels.formula import Answers, label, outcome

# Shares run from 0 to 1. A metric that is absent or None is unknown.
Metrics = Mapping[str, float | None]
METRICS = (
    "trust_pass_rate",
    "rework_ratio",
    "debug_spiral_minutes",
    "flow_efficiency",
    "iteration_velocity",
    "file_churn",
    "time_spiral",
    "velocity_anomaly",
    "code_stability",
)


@dataclass(frozen=True)
class Sample:
    """A settled session, as the model and the instruments see it."""

    id: str
    time: float  # of the start
    answers: Answers | None  # without them it counts for calibration, but teaches no advice
    level: int  # the level used
    smoothness: float
    before: Metrics = field(default_factory=dict)  # known at the start: the model's features
    metrics: Metrics = field(default_factory=dict)  # the session's own
    developer: str | None = None  # None is the user; anyone else belongs to the team's prior
    domain: str | None = None  # the kind of work
    arm: str | None = None  # see `levels.experiment`
    survey: Mapping[str, int] = field(default_factory=dict)  # by item
    ratings: Mapping[str, Mapping[str, int]] = field(default_factory=dict)  # by rater, then item
    unrated: float | None = None  # its smoothness before ratings; None if that is the same
    had_trouble: bool = False
    unseen: float = 0  # the share of the work that a spiral could have taken without showing
    presumed: bool = False  # nobody chose the level, so it says nothing about calibration
    elsewhere: bool = False  # from another of the user's repositories

    @property
    def observed(self) -> float:
        if self.unrated is None:
            return self.smoothness
        return self.unrated

    @property
    def outcome(self) -> str:
        return outcome(self.level, self.smoothness, self.had_trouble)

    @property
    def label(self) -> int:
        """The level that would have been right.

        Nobody knows how closely work at a presumed level was checked, and its files' history has
        already moved that level. So unless someone rated it, it can only ask for one level less.
        """
        fitting = label(self.level, self.smoothness, self.had_trouble)
        if self.presumed and not self.ratings:
            return min(self.level, max(fitting, self.level - 1))
        return fitting
