"""Attempts that an amend, or a reset and a new commit, took out of history.

A record holds the detector's state for one file after the amend. It is found by the author date
and the blobs, not by the commit's id, so it still applies after a rebase or a new message.
"""

from __future__ import annotations

from vibe_hooks.git.commits import Commit
from vibe_hooks.signals.attempts import step

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from vibe_hooks.git.commits import Change, Hunk
    from vibe_hooks.settings import SpiralSettings
    from vibe_hooks.signals.attempts import Bridge, Chain, Fresh, Rewrite, Version
    from vibe_hooks.store.journal import Record

KIND = "amend"
_FIELDS: dict[str, type | tuple[type, ...]] = {
    **dict.fromkeys(("commit", "key", "path"), str),
    **dict.fromkeys(("chains", "runs"), list),
    "time": int,
    "rewrite": (dict, type(None)),
}


def records_for(
    commit: Commit,
    old: Commit,
    before: Fresh,
    difference: Sequence[Change],
    rule: SpiralSettings,
    bridge: Bridge,
) -> list[Record]:
    """Treat the difference from the old commit, whose state is `before`, as an attempt."""
    made = {change.path: change for change in commit.changes if change.hunks}
    difference = [change for change in difference if change.path in made and change.hunks]
    for change in difference:
        change.hunks = [_if_made(hunk, made[change.path]) for hunk in change.hunks or ()]
    # An amend that keeps the author date still makes its attempt now.
    time = commit.last_dated if commit.time == old.time else commit.time
    attempt = Commit(commit.id, [old.id], commit.author, time, commit.offset, time, commit.subject)
    attempt.changes = difference
    after, rewrites = step(before, attempt, rule, bridge)
    by_path = {rewrite["path"]: rewrite for rewrite in rewrites}
    return [
        {
            "commit": commit.id,
            "replaces": old.id,
            "key": key(commit, made[change.path]),
            "path": change.path,
            **_packed(after[change.path]),
            "rewrite": by_path.get(change.path),
        }
        for change in difference
        if change.path in after
    ]


def _if_made(hunk: Hunk, made: Change) -> Hunk:
    """Lines that a reset merely brought back are not the new commit's work."""
    _, _, start, count, removed, added = hunk
    if any(
        other[2] <= start + count and start <= other[2] + other[3] for other in made.hunks or ()
    ):
        return hunk
    return (*hunk[:4], [0] * len(removed), [0] * len(added))


def key_prefix(commit: Commit) -> str:
    return f"{commit.time}:"


def key(commit: Commit, change: Change) -> str:
    return f"{key_prefix(commit)}{change.old_blob[:16]}:{change.new_blob[:16]}"


def _packed(version: Version) -> Record:
    chains: dict[int, Chain] = {id(chain): chain for chain in version["lines"] if chain}
    numbers = {identity: number for number, identity in enumerate(chains)}
    runs: list[list[int]] = []  # first line from 0, how many, which chain
    for index, chain in enumerate(version["lines"]):
        if chain is None:
            continue
        if runs and runs[-1][0] + runs[-1][1] == index and runs[-1][2] == numbers[id(chain)]:
            runs[-1][1] += 1
        else:
            runs.append([index, 1, numbers[id(chain)]])
    return {"time": version["time"], "chains": list(chains.values()), "runs": runs}


class Amends:
    def __init__(self, records: Iterable[Record]) -> None:
        self._records: dict[tuple[str, str], list[Record]] = {}
        for record in records:
            if all(isinstance(record.get(name, ...), kind) for name, kind in _FIELDS.items()):
                self._records.setdefault((record["key"], record["path"]), []).append(record)

    def _find(self, commit: Commit, change: Change) -> Record | None:
        # An amend may return to what an older commit held; that one keeps its own past.
        alike = reversed(self._records.get((key(commit, change), change.path), ()))
        return next((each for each in alike if each["time"] <= commit.last_dated), None)

    def copies(self, old: Commit, commit: Commit) -> list[Record]:
        """The old commit's records, for the files that the new one changes in the same way."""
        return [
            {**record, "key": key(commit, change)}
            for change in commit.changes
            if (record := self._find(old, change))
        ]

    def restore(self, commit: Commit, state: Fresh, rewrites: list[Rewrite]) -> list[Rewrite]:
        """Put what is recorded for this commit into its new state, and return its rewrites."""
        for change in commit.changes if self._records else ():
            record = self._find(commit, change)
            if record is None or change.path not in state:
                continue
            chains = [_renamed(chain, record["commit"], commit) for chain in record["chains"]]
            lines: list[Chain | None] = []
            for first, count, number in record["runs"]:
                lines += [None] * (first - len(lines)) + [chains[number]] * count
            state[change.path] = {"blob": change.new_blob, "time": record["time"], "lines": lines}
            rewrites = [rewrite for rewrite in rewrites if rewrite["path"] != change.path]
            if record["rewrite"]:
                rewrite: Rewrite = record["rewrite"].copy()
                rewrite["chain"] = _renamed(rewrite["chain"], record["commit"], commit)
                rewrites.append(rewrite)
        return rewrites


def _renamed(chain: Chain, recorded: str, commit: Commit) -> Chain:
    """The chain, with the recorded commit called by its present id."""
    attempts = [attempt.copy() for attempt in chain["attempts"]]
    for attempt in attempts:
        if attempt["commit"] == recorded:
            attempt["commit"], attempt["subject"] = commit.id, commit.subject
    return {**chain, "attempts": attempts}
