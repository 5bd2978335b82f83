"""A spiral: attempts at one problem, and the evidence that they failed.

The commit hook, the agent hook, `replay`, the report and the learnings all speak of this type.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

COMMITS = "commits"
AGENT = "agent"

_MOST_STORED = 9
_FEWEST_SECONDS = 5  # for one attempt


class Attempt:
    """One go at a problem: a commit, or an agent's changes, whose `commit` is empty."""

    __slots__ = (
        "checkpoint",
        "commit",
        "failing",
        "failures",
        "parent",
        "paths",
        "subject",
        "time",
    )

    def __init__(
        self,
        time: int,
        paths: Sequence[str],
        subject: str = "",
        commit: str = "",
        parent: str | None = None,
    ) -> None:
        self.time = time
        self.paths = paths
        self.subject = subject
        self.commit = commit
        self.parent = parent  # what its diff is against; for an amend, the commit that it replaced
        self.failures: int | None = None  # how many the check reported on it, if known
        self.failing: Sequence[str] = ()  # the names of what failed on it
        self.checkpoint = ""  # the id of the files that were kept of an agent's attempt

    def fields(self) -> tuple[int, list[str], str, str, str | None]:
        """What `Attempt(*fields)` takes to make it again."""
        return self.time, list(self.paths), self.subject, self.commit, self.parent


class Sign:
    """A piece of evidence that an attempt failed, in a phrase that a warning can show."""

    __slots__ = ("name", "text")

    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self.text = text


class Spiral:
    """Attempts at one problem, oldest first, with the signs that they did not solve it.

    `paths` are the files tried, the most tried first. A long spiral may not name all of its
    `count` attempts.
    """

    def __init__(
        self,
        kind: str,
        author: str,
        attempts: Sequence[Attempt],
        evidence: Sequence[Sign],
        paths: Sequence[str],
        warned_at: int,
    ) -> None:
        self.kind = kind
        self.author = author
        self.attempts = attempts
        self.evidence = evidence
        self.paths = paths
        self.warned_at = warned_at
        self.count = len(attempts)
        self.lines: Sequence[tuple[int, int]] = ()  # of `path`, rewritten last; from 1, inclusive
        self.went_back = False  # the last attempt restored an earlier version
        self.is_open = False  # another attempt could still follow
        self.sure = True  # on weaker evidence, we ask the user and state nothing
        self.source = COMMITS
        self.check = ""  # the name of the command that keeps failing
        self.failing: Sequence[str] = ()  # the names of the tests that fail now
        self.command = ""  # the check as a command line that runs from the top folder, if known
        self.id = ""  # what the journal calls an agent's spiral
        self.outcome = ""  # how an agent's ended: "passed", "left" or "rewound"

    def replace(self, **changes: object) -> Spiral:
        """A copy with other values for these attributes, like `dataclasses.replace`."""
        from copy import copy

        changed = copy(self)
        for name, value in changes.items():
            if name not in vars(self):
                raise AttributeError(f"a spiral has no {name}")
            setattr(changed, name, value)
        return changed

    def confirmed(self, sign: Sign) -> Spiral:
        """The same spiral, made sure by a check that was run or by the user's answer."""
        return self.replace(sure=True, evidence=[sign, *self.evidence])

    def fields(self) -> dict[str, Any]:
        """Plain values, for the journal. It names the first attempt and the latest ones."""
        attempts = [self.attempts[0], *self.attempts[1:][-_MOST_STORED:]]
        return {
            "spiral": self.kind,
            "author": self.author,
            "attempts": [attempt.fields() for attempt in attempts],
            "evidence": [(sign.name, sign.text) for sign in self.evidence],
            "paths": list(self.paths),
            "warned_at": self.warned_at,
            "count": self.count,
            "lines": list(self.lines),
            "sure": self.sure,
            "source": self.source,
            "check": self.check,
        }

    @classmethod
    def from_fields(cls, fields: Mapping[str, Any]) -> Spiral:
        """Raises `KeyError`, `TypeError` or `ValueError` if they are damaged."""
        attempts = [
            Attempt(int(time), list(map(str, paths)), str(subject), str(commit), parent)
            for time, paths, subject, commit, parent in fields["attempts"]
        ]
        if not attempts:
            raise ValueError("a spiral without attempts")
        signs = [Sign(str(name), str(text)) for name, text in fields["evidence"]]
        kind, author, paths = str(fields["spiral"]), str(fields["author"]), fields["paths"]
        spiral = cls(kind, author, attempts, signs, list(map(str, paths)), int(fields["warned_at"]))
        spiral.count = int(fields["count"])
        spiral.lines = [(int(first), int(last)) for first, last in fields["lines"]]
        spiral.sure = bool(fields.get("sure", True))
        spiral.source = str(fields.get("source", COMMITS))
        spiral.check = str(fields.get("check", ""))
        return spiral

    @property
    def path(self) -> str:
        if self.paths:
            return self.paths[0]
        return ""

    @property
    def base(self) -> str | None:
        """The commit before the first attempt; if there is none, that attempt itself."""
        return self.attempts[0].parent or self.attempts[0].commit or None

    @property
    def last_attempt(self) -> Attempt:
        return self.attempts[-1]

    @property
    def minutes(self) -> float:
        times = [attempt.time for attempt in self.attempts]
        return (max(times) - min(times)) / 60

    @property
    def is_redated(self) -> bool:
        """Whether its attempts lie too close in time to have been tried one by one."""
        return self.source == COMMITS and 60 * self.minutes < _FEWEST_SECONDS * (self.count - 1)

    @property
    def minutes_lost(self) -> float:
        """Its length, if it is sure and its dates can be believed."""
        if not self.sure or self.is_redated:
            return 0.0
        return self.minutes

    @property
    def ended_by(self) -> Attempt | None:
        """The attempt that stood."""
        if self.is_open:
            return None
        return self.last_attempt

    @property
    def ending(self) -> str:
        """`open`; `kept` if a new version stood; `went-back` if an earlier one did."""
        if self.is_open:
            return "open"
        if self.went_back:
            return "went-back"
        return "kept"
