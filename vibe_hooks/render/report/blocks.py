"""The parts of a report as words. Each format only lays them out, so all give the same figures.

Sentences are our own. Text from a repository or a user stands only in a `path`, a `subject`, a
`code` or a cell of kind `CODE`, and each format keeps those from being read as markup.
"""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from vibe_hooks import clock

# The kinds of column.
WORDS, NUMBER, CODE, BAND = "words", "number", "code", "band"

ABSENT = "-"
_MOST_IDS = 6


@dataclass(frozen=True)
class Row:
    """`note` and then `code` go below the cells."""

    cells: Sequence[str]
    note: str = ""
    code: Sequence[str] = ()


@dataclass(frozen=True)
class Table:
    """`columns` maps each heading to its kind."""

    columns: dict[str, str]
    rows: Sequence[Row]


@dataclass(frozen=True)
class Item:
    """A statement that rests on commits."""

    path: str | None
    fact: str
    advice: str
    commits: Sequence[str]
    praise: bool = False


@dataclass(frozen=True)
class Section:
    title: str
    lead: str = ""
    table: Table | None = None
    items: Sequence[Item] = ()
    footnote: str = ""


def figure(value: float | None) -> str:
    return ABSENT if value is None else f"{value:.2f}"


def percent(share: float | None) -> str:
    return ABSENT if share is None else f"{share:.0%}"


def day(seconds: float, offset: int | None = None) -> str:
    return clock.iso(seconds, offset)[:10]


def moment(seconds: float, offset: int | None = None) -> str:
    """`Mon 2025-03-31 14:05`."""
    stamp = clock.iso(seconds, offset)
    weekday = time.strftime("%a", time.strptime(stamp[:10], "%Y-%m-%d"))
    return f"{weekday} {stamp[:10]} {stamp[11:16]}"


def short_ids(commits: Sequence[str]) -> str:
    """The latest few."""
    ids = " ".join(commit[:7] for commit in commits[-_MOST_IDS:])
    return ids if len(commits) <= _MOST_IDS else f"... {ids}"
