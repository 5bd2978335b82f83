"""All that `status` and the note tell of one spiral, read once."""

from dataclasses import dataclass
from difflib import diff_bytes, unified_diff

from vibe_hooks.errors import VibeError
from vibe_hooks.git.blobs import FileContent
from vibe_hooks.git.repository import Repository
from vibe_hooks.git.versions import paths_changed_since
from vibe_hooks.history.attempt_edits import FileEdit, numbered, read_edits
from vibe_hooks.history.likely_check import likely_check
from vibe_hooks.history.results import CheckResults, known_results
from vibe_hooks.history.rewind import rewound_to
from vibe_hooks.history.workflow_steps import changed_step
from vibe_hooks.report.attempts import read_attempts
from vibe_hooks.report.excerpts import DiffLine, diff_lines, excerpt
from vibe_hooks.signals.advice import advice
from vibe_hooks.signals.paths import is_generated, is_test
from vibe_hooks.signals.spirals import AGENT, Attempt, Spiral

_WITHHELD = "Amended away, so its message and lines are left out"
_MOST_FILES = 3
_MOST_BYTES = 300_000  # of a file whose diff is shown


@dataclass(frozen=True)
class TriedAttempt:
    """An attempt, with the parts of its diff that matter, by path."""

    number: int
    attempt: Attempt
    diffs: dict[str, list[DiffLine]]


@dataclass(frozen=True)
class WayOut:
    """A spiral, and what is known that helps to leave it."""

    spiral: Spiral
    tried: list[TriedAttempt]
    comparison: CheckResults
    check_to_offer: str  # a command line for `compare`, if one is known or likely
    advice: str
    step_commands: list[str]  # of the workflow step that was being changed
    rewound_to: int | None
    why_no_files: str  # why its attempts cannot be taken back, if so


def read_way_out(repo: Repository, spiral: Spiral, *, withhold: bool = True) -> WayOut:
    """People amend a commit to take a secret out, so only a terminal may show what was amended."""
    why_no_files, changed = "", []
    if spiral.source == AGENT:
        try:
            tried = _of_agent(repo, spiral)
        except VibeError as error:
            tried = [TriedAttempt(number, attempt, {}) for number, attempt in numbered(spiral)]
            why_no_files = str(error)
    else:
        tried = []
        for each in read_attempts(repo, spiral, withhold=withhold):
            old = each.attempt
            attempt = old
            if each.is_withheld:
                attempt = Attempt(old.time, old.paths, _WITHHELD, old.commit, old.parent)
            tried.append(TriedAttempt(each.number, attempt, each.diffs))
        if spiral.base:
            changed = paths_changed_since(repo, spiral.base)
    comparison = known_results(repo, spiral)
    if any(result.passed is False for result in comparison.results):
        spiral = spiral.replace(check=comparison.check)
    rewound = None
    if not spiral.is_open:
        rewound = rewound_to(repo, spiral)
    return WayOut(
        spiral=spiral,
        tried=tried,
        comparison=comparison,
        check_to_offer=comparison.command or likely_check(repo.root, [*spiral.paths, *changed]),
        advice=advice(spiral, changed),
        step_commands=changed_step(repo, spiral),
        rewound_to=rewound,
        why_no_files=why_no_files,
    )


def _of_agent(repo: Repository, spiral: Spiral) -> list[TriedAttempt]:
    diffs: list[dict[str, list[DiffLine]]] = [{} for _ in range(len(spiral.attempts) + 1)]
    for attempt in read_edits(repo, spiral):
        edits = sorted(attempt.edits, key=lambda edit: _rank(spiral, edit.path))
        for edit in edits[:_MOST_FILES]:
            diffs[attempt.number].setdefault(edit.path, []).extend(_diff(edit))
    tried = []
    for number, each in numbered(spiral):
        excerpts = {}
        for path, diff in diffs[number].items():
            before, after = diffs[number - 1].get(path, []), diffs[number + 1].get(path, [])
            if diff:
                excerpts[path] = list(excerpt(before, diff, after))
        tried.append(TriedAttempt(number, each, excerpts))
    return tried


def _rank(spiral: Spiral, path: str) -> tuple[bool, bool, bool]:
    return path != spiral.path, is_generated(path), is_test(path)


def _diff(edit: FileEdit) -> list[DiffLine]:
    before, after = _text(edit.before), _text(edit.after)
    if before is None or after is None:
        return []
    lines = list(diff_bytes(unified_diff, before, after, lineterm=b""))
    return diff_lines(b"\n".join(lines[2:]))


def _text(version: FileContent | None) -> list[bytes] | None:
    """Its lines; None if it is binary or too long."""
    if version is None:
        return []
    if b"\0" in version.content or len(version.content) > _MOST_BYTES:
        return None
    return version.content.splitlines()
