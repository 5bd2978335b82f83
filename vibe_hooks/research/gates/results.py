"""What a gate's check yields, and the result that is made of it.

A check yields a fault for each thing that is wrong, `Passed` for what it could settle and
`Open` for what a reviewer must. If it yields nothing, the gate is not due.
"""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from vibe_hooks.errors import InputError
from vibe_hooks.inputs.record import word
from vibe_hooks.research.files.documents import Document
from vibe_hooks.research.findings import Finding

GateStatus = Literal["pass", "fail", "not-due", "needs-review"]

_OUTCOMES = {
    **dict.fromkeys(("PASS", "PASSED", "ACCEPT", "WEAK_ACCEPT"), True),
    **dict.fromkeys(("FAIL", "FAILED", "REJECT", "WEAK_REJECT", "REVISE"), False),
}


class Passed(NamedTuple):
    """What a check could settle by itself."""

    note: str


class Open(NamedTuple):
    """What a reviewer must settle. A verdict on `subject` lapses when `content` changes."""

    subject: str
    content: str
    note: str

    @property
    def token(self) -> str:
        digest = hashlib.sha256(self.content.encode("utf-8", "backslashreplace")).hexdigest()
        return f"{self.subject}@{digest[:12]}"


class NotDue(NamedTuple):
    """A more telling reason than the table's why a gate is not due."""

    note: str


Observation = Finding | Passed | Open | NotDue
Observations = Iterator[Observation]


def fault(
    path: str,
    line: int | None,
    message: str,
    fix: str,
    *,
    about: str | None = None,
    claim: str | None = None,
) -> Finding:
    """Give `about` if the message holds a figure that may change while the fault stays."""
    return Finding("", "error", path, line, claim, message, fix, about)


def fault_in(
    document: Document,
    key: str | tuple[str, int],
    message: str,
    fix: str,
    claim: str | None = None,
) -> Finding:
    """A fault at an artefact's key, or at one entry of the list under a key."""
    if isinstance(key, str):
        line = document.line(key)
    else:
        line = document.line(*key)
    return fault(document.path, line, message, fix, claim=claim)


def says_failed(status: str) -> bool:
    return word(status) in ("fail", "failed", "halt", "artifact", "confounded")


def outcome_of(said: str) -> bool | None:
    """Whether a reviewer's word accepts; None if it is no verdict."""
    return _OUTCOMES.get(re.sub(r"[ -]", "_", said.strip().upper()))


def unreadable(error: InputError) -> Finding:
    return fault(error.path, error.line, f"This file cannot be used: {error.problem}.", error.fix)


@dataclass(frozen=True)
class GateResult:
    """A judged gate. A verdict would now cover `subjects`; none covers `waiting`."""

    id: str
    name: str
    status: GateStatus
    reason: str
    project: str
    #: The file to which an annotation of the whole gate is pinned.
    place: str
    faults: tuple[Finding, ...] = ()
    subjects: tuple[Open, ...] = ()
    waiting: tuple[Open, ...] = ()
