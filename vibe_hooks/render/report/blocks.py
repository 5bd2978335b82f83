"""The parts of a report as words. Each format only lays them out, so all give the same figures.

Sentences are our own. Text from a repository or a user stands only in a `path`, a `subject`, a
`code` or a cell of kind `CODE`, and each format keeps those from being read as markup.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from vibe_hooks import clock

# The kinds of column.
WORDS, NUMBER, CODE, BAND = "words", "number", "code", "band"

ABSENT = "-"
_MOST_IDS = 6


@dataclass(frozen=True)
class GridRow:
    """`note` and then `code` go below the cells."""

    cells: Sequence[str]
    note: str = ""
    code: Sequence[str] = ()


@dataclass(frozen=True)
class Grid:
    """`columns` maps each heading to its kind."""

    columns: dict[str, str]
    rows: Sequence[GridRow]


@dataclass(frozen=True)
class Statement:
    """A statement that rests on commits."""

    path: str | None
    fact: str
    advice: str
    commits: Sequence[str]
    praise: bool = False


@dataclass(frozen=True)
class Panel:
    title: str
    lead: str = ""
    table: Grid | None = None
    items: Sequence[Statement] = ()
    footnote: str = ""


def figure(value: float | None) -> str:
    return ABSENT if value is None else f"{value:.2f}"


def percent(share: float | None) -> str:
    return ABSENT if share is None else f"{share:.0%}"


def moment(seconds: float, offset: int | None = None) -> str:
    """`Mon 2025-03-31 14:05`."""
    weekday = date.fromisoformat(clock.day(seconds, offset)).strftime("%a")
    return f"{weekday} {clock.minute(seconds, offset)}"


def short_ids(commits: Sequence[str]) -> str:
    """The latest few."""
    ids = " ".join(commit[:7] for commit in commits[-_MOST_IDS:])
    return ids if len(commits) <= _MOST_IDS else f"... {ids}"
