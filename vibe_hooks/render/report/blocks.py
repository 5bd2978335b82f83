"""The parts of a report as words. Each format only lays them out, so all give the same figures.

Sentences are our own. Text from a repository or a user stands only in a `path`, a `subject`, a
`code` or a cell of kind `CODE`, and each format keeps those from being read as markup.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from vibe_hooks import clock
from vibe_hooks.report.activity import spiral_minutes, worked
from vibe_hooks.signals.spirals import Spiral

# The kinds of column.
WORDS, NUMBER, CODE = "words", "number", "code"

ABSENT = "-"
_MOST_IDS = 4


@dataclass(frozen=True)
class GridRow:
    """A row of a table. `note` and then `code` go below the cells."""

    cells: Sequence[str]
    note: str = ""
    code: Sequence[str] = ()


@dataclass(frozen=True)
class Grid:
    """A table. `columns` maps each heading to its kind."""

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

    @property
    def sentences(self) -> str:
        """With the latest few of its commits."""
        ids = [commit[:7] for commit in self.commits[-_MOST_IDS:]]
        if len(self.commits) > _MOST_IDS:
            ids.insert(0, "...")
        if not ids:
            return f"{self.fact} {self.advice}"
        return f"{self.fact} {self.advice} ({' '.join(ids)})"


@dataclass(frozen=True)
class Panel:
    """A section of a report."""

    title: str
    lead: str = ""
    table: Grid | None = None
    items: Sequence[Statement] = ()
    footnote: str = ""


def figure(value: float | None) -> str:
    if value is None:
        return ABSENT
    return f"{value:.2f}"


def percent(share: float | None) -> str:
    """Rounding never makes a part look like all, or like nothing."""
    if share is None:
        return ABSENT
    if 0.995 <= round(share, 9) < 1:
        return ">99%"
    if 0 < round(share, 9) <= 0.005:
        return "<1%"
    return f"{share:.0%}"


def some_of(shown: int, total: int, which: str) -> str:
    if total <= shown:
        return ""
    return f"The {which} {shown} of {total:,}."


def spiral_time(spirals: Sequence[Spiral]) -> str:
    if not spirals:
        return ABSENT
    if minutes := spiral_minutes(spirals):
        return f"{len(spirals):,} ({worked(minutes)})"
    return f"{len(spirals):,}"


def moment(seconds: float, offset: int | None = None) -> str:
    """`Mon 2025-03-31 14:05`."""
    weekday = date.fromisoformat(clock.day(seconds, offset)).strftime("%a")
    return f"{weekday} {clock.minute(seconds, offset)}"
