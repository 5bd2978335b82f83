"""What only the hook saw of a commit: the attempts that it replaced, a push, a failing check.

A record lists the steps that led from the commit's parent to the commit. A step is a footprint,
or the key of an earlier record, so each attempt is stored once. The key is the author date and
the content, which outlast a rebase and a new message.
"""

from __future__ import annotations

from vibe_hooks.signals.footprints import Footprint, footprint
from vibe_hooks.signals.spirals import Attempt
from vibe_hooks.store.kinds import AMEND

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from vibe_hooks.git.commits import Change, Commit, Hunk
    from vibe_hooks.store.journal import Record

_RECORDED_LINES = 120  # fingerprints of one step
_DAMAGE = (KeyError, TypeError, ValueError, AttributeError, IndexError)


def key(commit: Commit, made: Footprint) -> str:
    return f"{commit.time}:{made.key}"


def record_of(commit: Commit, made: Footprint, steps: Sequence[Footprint | str]) -> Record:
    plain: list[object] = []
    for step in steps:
        if isinstance(step, str):
            plain.append(step)
        else:
            plain.append(step.fields(_RECORDED_LINES))
    return {
        "commit": commit.id,
        "key": key(commit, made),
        "time": commit.last_dated,
        "steps": plain,
    }


def amendment(commit: Commit, old: Commit, difference: Sequence[Change]) -> Footprint | None:
    """The difference from the commit that was replaced, as an attempt."""
    made = {change.path: change.edits for change in commit.changes}
    own = []
    for change in difference:
        # Lines that a reset merely brought back are not the new commit's work.
        edits = [hunk for hunk in change.edits if _meets(hunk, made.get(change.path, ()))]
        own.append(change.with_edits(edits))
    found = footprint(commit, own)
    if found is None:
        return None
    time = commit.time
    if commit.time == old.time:  # an amend that keeps the author date still makes its attempt now
        time = commit.last_dated
    attempt = Attempt(time, found.attempt.paths, commit.subject, commit.id, old.id)
    seen = found.seen
    if commit.subject == old.subject:
        seen = {"amended": ""}
    return Footprint(attempt, found.author, found.roles, found.hunks, seen)


def _meets(hunk: Hunk, others: Sequence[Hunk]) -> bool:
    end = hunk.new_start + hunk.new_count
    return any(o.new_start <= end and hunk.new_start <= o.new_start + o.new_count for o in others)


class Amends:
    """The journal's records of commits, oldest first, ready to be looked up."""

    def __init__(self, records: Iterable[Record]) -> None:
        self._records = [record for record in records if isinstance(record.get("key"), str)]
        self._numbers: dict[str, list[int]] = {}
        for number, record in enumerate(self._records):
            if isinstance(record.get("time"), int):
                self._numbers.setdefault(record["key"], []).append(number)

    def has(self, commit: Commit, made: Footprint) -> bool:
        return self._find(key(commit, made), commit) is not None

    def steps(self, commit: Commit, made: Footprint) -> list[Footprint]:
        """The attempts that the commit stands for: its own, unless the journal knows more."""
        if not self._numbers:
            return [made]
        try:
            number = self._find(key(commit, made), commit)
            if number is None:
                steps = self._of_0_1(commit, made)
            else:
                steps = self._expanded(number)
        except _DAMAGE:
            return [made]
        if not steps:
            return [made]
        # The last one is called by the commit's present id and subject.
        last = steps[-1].attempt
        parent = last.parent
        if len(steps) == 1:
            parent = made.attempt.parent
        renamed = Attempt(last.time, last.paths, commit.subject, commit.id, parent)
        return [*steps[:-1], steps[-1].with_attempt(renamed)]

    def _find(self, wanted: str, commit: Commit) -> int | None:
        # An amend may return to what an older commit held; that one keeps its own past.
        alike = reversed(self._numbers.get(wanted, ()))
        return next((n for n in alike if self._records[n]["time"] <= commit.last_dated), None)

    def _expanded(self, number: int) -> list[Footprint]:
        found = []
        waiting = [(number, step) for step in self._records[number]["steps"]]
        followed = {number}
        while waiting:
            number, step = waiting.pop()
            if not isinstance(step, str):
                found.append(Footprint.from_fields(step))
                continue
            earlier = max((n for n in self._numbers.get(step, ()) if n < number), default=None)
            if earlier is not None and earlier not in followed:
                followed.add(earlier)
                waiting += [(earlier, step) for step in self._records[earlier]["steps"]]
        return found[::-1]

    def _of_0_1(self, commit: Commit, made: Footprint) -> list[Footprint]:
        """Release 0.1 stored, for each file, who had rewritten its lines, but not how."""
        chains: list[list[Record]] = []
        for change in commit.changes:
            blobs = f"{commit.time}:{change.old_blob[:16]}:{change.new_blob[:16]}"
            number = self._find(blobs, commit)
            if number is not None and (record := self._records[number])["kind"] == AMEND:
                own = (chain["attempts"] for chain in record["chains"])
                chains += [each for each in own if each[-1]["commit"] == record["commit"]]
        longest = max(chains, key=len, default=[])
        attempts = [each for each in longest if each["time"] >= commit.time]
        if not attempts:
            return []
        path = attempts[-1]["path"]
        if not made.hunks.get(path):
            return []
        # The first step takes out what the commit does, and the last writes what it writes. In
        # between, the numbers 1, 2, ... stand for the lines that are not known.
        hunk = made.hunks[path][0]
        removed = list(made.removed)
        steps = []
        for number, each in enumerate(attempts, 1):
            added = [number]
            if number == len(attempts):
                added = list(made.wrote)
            seen = {}
            if number > 1 and each["subject"] == attempts[number - 2]["subject"]:
                seen["amended"] = ""
            attempt = Attempt(each["time"], [path], each["subject"], each["commit"], each["parent"])
            hunks = {path: [hunk._replace(removed=removed, added=added)]}
            steps.append(Footprint(attempt, made.author, made.roles, hunks, seen))
            removed = added
        return steps
