"""The five questions, the six levels, and the fixed rules that join them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from vibe_hooks.errors import VibeError
from vibe_hooks.text import shortened

BASE_LEVEL = 3
RISKY_CEILING = 2
STEPS = {"correct": 0, "too_high": -1, "too_low": 1}  # from an outcome towards the right level
ANSWER_VALUES = (-2, -1, 0, 1)
SAFEST = max(ANSWER_VALUES)


class Answers(NamedTuple):
    """The five answers on a task. Each runs from -2, the most risk, to 1, the least."""

    reversibility: int
    blast_radius: int
    verification_cost: int
    domain_complexity: int
    ai_track_record: int


class RiskQuestion(NamedTuple):
    """One of the five questions on a task's risk."""

    text: str
    choices: tuple[str, str, str, str]  # what -2, -1, 0 and 1 mean


QUESTIONS = {
    "reversibility": RiskQuestion(
        "If it goes wrong, can you take it back?",
        ("never", "with difficulty", "with some work", "at once"),
    ),
    "blast_radius": RiskQuestion(
        "What would a mistake reach?",
        ("production or its data", "several modules", "one module", "one file"),
    ),
    "verification_cost": RiskQuestion(
        "What does it take to check the result?",
        ("it can hardly be checked", "hours", "minutes", "a glance or a test"),
    ),
    "domain_complexity": RiskQuestion(
        "How well trodden is this ground?",
        ("uncharted", "specialised", "common", "boilerplate"),
    ),
    "ai_track_record": RiskQuestion(
        "How has the assistant done on such tasks?",
        ("badly", "unevenly", "fairly, or you don't know", "well"),
    ),
}


class Level(NamedTuple):
    """A degree of trust. Where it is right, smoothness lies from `low` to `high`."""

    trust: float
    low: float
    high: float
    verify: str

    @property
    def centre(self) -> float:
        return (self.low + self.high) / 2


LEVELS = (
    Level(0.00, 0.00, 0.40, "Write it yourself, and check whatever the assistant tells you."),
    Level(0.20, 0.30, 0.55, "Read every line before it runs."),
    Level(0.40, 0.50, 0.70, "Review and test each change before the next."),
    Level(0.60, 0.65, 0.82, "Check the key outputs and the edge cases."),
    Level(0.80, 0.80, 0.92, "Run the tests, and spot-check the diff."),
    Level(0.95, 0.90, 1.00, "Check the final result."),
)
TOP_LEVEL = len(LEVELS) - 1


def parse_answers(text: str) -> Answers:
    """Read `R,B,V,D,T`, as in `1,0,-1,0,+1`."""
    words = re.findall(r"[^\s,;]+", text.strip().strip("[]()").replace("\u2212", "-"))
    if len(words) != len(QUESTIONS):
        raise VibeError(
            f"--answers needs five numbers, not {len(words)}: reversibility, blast radius, "
            "verification cost, domain complexity and AI track record. "
            "For example: --answers=1,0,-1,0,1"
        )
    values: list[object] = []
    for word in words:
        if re.fullmatch(r"[+-]?[0-9]{1,9}", word):
            values.append(int(word))
        else:
            values.append(word)  # for the error to name
    try:
        return to_answers(values)
    except ValueError as error:
        raise VibeError(f"--answers: {error}.") from None


def to_answers(values: Sequence[object]) -> Answers:
    """Check five values in the questions' order. `ValueError` names a wrong one."""
    for name, value in zip(QUESTIONS, values, strict=True):
        if isinstance(value, bool) or value not in ANSWER_VALUES:
            shown = shortened(repr(value), 30)
            raise ValueError(f"{name.replace('_', ' ')} is {shown}, but must be -2, -1, 0 or 1")
    return Answers(*(next(a for a in ANSWER_VALUES if a == value) for value in values))


def formula_level(answers: Answers) -> int:
    return min(max(BASE_LEVEL + sum(answers), 0), TOP_LEVEL)


def is_risky(answers: Answers) -> bool:
    return min(ANSWER_VALUES) in (answers.reversibility, answers.blast_radius)


def ceiling(answers: Answers) -> int:
    """The highest level that may be advised: smooth sessions do not make a task safe."""
    if is_risky(answers):
        return min(formula_level(answers), RISKY_CEILING)
    return min(formula_level(answers) + 1, TOP_LEVEL)


def first_advice(answers: Answers) -> int:
    """The level that is advised before anything has been learned."""
    return min(formula_level(answers), ceiling(answers))


def outcome(level: int, smoothness: float, had_trouble: bool = False) -> str:
    """Whether the level was `correct`, `too_high` or `too_low`, which trouble rules out."""
    smoothness = round(smoothness, 9)
    if smoothness < LEVELS[level].low:
        return "too_high"
    if smoothness > LEVELS[level].high and not had_trouble:
        return "too_low"
    return "correct"


def label(level: int, smoothness: float, had_trouble: bool = False) -> int:
    """The level used if it was correct, else the nearest that would have been."""
    nearer = level + STEPS[outcome(level, smoothness, had_trouble)]
    if nearer != level and 0 <= nearer <= TOP_LEVEL:
        return label(nearer, smoothness)
    return level
