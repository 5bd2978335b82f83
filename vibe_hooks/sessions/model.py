"""A session and its parts, as values."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from vibe_hooks.clock import HOUR
from vibe_hooks.signals.smoothness import Course
from vibe_hooks.signals.spirals import Spiral

FORGOTTEN_AFTER = 12 * HOUR
ACTIVE, COMPLETED, ABANDONED = "active", "completed", "abandoned"
CREATE, MODIFY, DELETE = "create", "modify", "delete"

# By name; a figure that could not be computed is None.
Figures = Mapping[str, float | None]


@dataclass(frozen=True)
class PlannedFile:
    """A file that a plan names. A path that ends in `/` stands for all below it."""

    path: str
    action: str


@dataclass(frozen=True)
class Plan:
    """What a Markdown plan sets out to do."""

    path: str
    title: str | None
    files: tuple[PlannedFile, ...]
    steps: int
    #: None if the plan has no check boxes.
    steps_done: int | None

    @property
    def complexity(self) -> str:
        if len(self.files) > 10:
            return "complex"
        if len(self.files) > 5:
            return "medium"
        return "simple"


@dataclass(frozen=True)
class GivenAdvice:
    """What was recommended at the start. `arm` is the side of an A/B test."""

    level: int
    confidence: float | None = None
    arm: str | None = None
    #: The recommender's, for its 14 features, and the release that fitted them.
    weights: tuple[float, ...] | None = None
    version: str | None = None


@dataclass(frozen=True)
class Friction:
    """A failed build or test."""

    type: str
    time: float
    message: str
    file: str | None = None
    resolution: str | None = None
    resolved: float | None = None


@dataclass(frozen=True)
class Deviation:
    """A departure from the plan."""

    type: str
    description: str
    path: str | None = None
    reason: str | None = None


@dataclass(frozen=True)
class Work:
    """What a session's commits did. `changes` maps a path to `CREATE`, `MODIFY` or `DELETE`."""

    commits: tuple[str, ...] = ()
    #: Their author dates, by which they are known again after a rebase.
    times: tuple[float, ...] = ()
    changes: Mapping[str, str] = field(default_factory=dict)
    lines_added: int = 0
    lines_removed: int = 0
    spirals: tuple[Spiral, ...] = ()  # the sure ones
    agent_turns: int = 0
    #: The agent's last check failed.
    check_failing: bool = False


@dataclass(frozen=True)
class Result:
    """The Vibe Score, with the metrics and weights that made it, and how the lines lasted."""

    score: float
    metrics: Figures
    messages: Figures
    weights: Mapping[str, float] | None
    settled: bool
    lines_kept: float | None = None
    #: Of the files that the session wrote, the share in which a later fix replaced its lines.
    fixed_share: float | None = None
    #: Whether later fixes are still looked for. Results of releases before 0.3 never were.
    awaits_fixes: bool = False


@dataclass
class Session:
    """A span of work, with its level, its result and its notes."""

    id: str
    started: float
    state: str = ACTIVE
    ended: float | None = None
    imported: bool = False
    #: Gathered from a stretch of work or an agent's session. Its level is presumed.
    automatic: bool = False
    agent: str | None = None
    agent_session: str | None = None
    #: A random name for the person; the only one that leaves in an export.
    developer: str | None = None
    author: str | None = None
    work_tree: str | None = None
    #: HEAD, and the number of entries in its reflog, at the start.
    base: str | None = None
    reflog_length: int = 0
    feature: str | None = None
    domain: str | None = None
    answers: Mapping[str, int] | None = None
    level: int | None = None
    advice: GivenAdvice | None = None
    #: The nine metrics as they stood at the start.
    features: Figures | None = None
    plan: Plan | None = None
    work: Work | None = None
    result: Result | None = None
    #: For others than imports, see `outcomes.course_of`.
    imported_course: Course | None = None
    tests_passing: bool | None = None
    errors: list[Friction] = field(default_factory=list)
    deviations: list[Deviation] = field(default_factory=list)
    retro: Mapping[str, list[str]] | None = None
    survey: Mapping[str, int] | None = None
    #: By rater.
    ratings: dict[str, Mapping[str, int]] = field(default_factory=dict)

    @property
    def planned_files(self) -> tuple[PlannedFile, ...]:
        if not self.plan:
            return ()
        return self.plan.files

    @property
    def is_settled(self) -> bool:
        """An import is as final as it gets, and without commits there are no lines to wait for."""
        return self.state == COMPLETED and (self.imported or not self.result or self.result.settled)

    @property
    def last_activity(self) -> float:
        commits = self.work.times if self.work else ()
        return max([self.started, *commits, *(error.time for error in self.errors)])

    def is_forgotten(self, now: float) -> bool:
        return self.state == ACTIVE and now - self.started > FORGOTTEN_AFTER
