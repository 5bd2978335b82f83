"""What became of each pushed commit, and the journal's record of it.

Standard library only: a bypass is recorded even if our other libraries cannot be loaded.
"""

from __future__ import annotations

import os

from vibe_hooks import clock
from vibe_hooks.git.pushes import Update
from vibe_hooks.git.repository import Repository
from vibe_hooks.store.journal import Journal, state_dir

_ECHO_SECONDS = 120


class Outcome:
    """`stops` has a reason for each gate that stops the update; `details` and `notes` are said."""

    def __init__(self, update: Update) -> None:
        self.update = update
        self.stops: dict[str, str] = {}
        self.details: list[str] = []
        self.notes: list[str] = []

    @property
    def mark(self) -> str:
        return " ".join([self.update.new, *self.stops])


def not_yet_told(repo: Repository, outcomes: list[Outcome]) -> list[Outcome]:
    """pre-commit runs `pre-push.legacy` first, and then us again: they may share a commit."""
    path = os.path.join(state_dir(repo), "told")
    try:
        if outcomes and os.environ.get("PRE_COMMIT_RUNNING_LEGACY"):
            os.makedirs(state_dir(repo), exist_ok=True)
            with open(path, "w", encoding="ascii") as file:
                file.writelines(f"{outcome.mark}\n" for outcome in outcomes)
        elif outcomes and os.environ.get("PRE_COMMIT"):
            recent = clock.now() - os.path.getmtime(path) < _ECHO_SECONDS
            with open(path, encoding="ascii", errors="replace") as file:
                told = file.read().splitlines() if recent else []
            os.unlink(path)
            return [outcome for outcome in outcomes if outcome.mark not in told]
    except OSError:
        pass  # at worst, something is said twice
    return outcomes


def record_failures(repo: Repository, outcomes: list[Outcome]) -> None:
    records = [
        {"gate": gate, "reason": reason, "commit": outcome.update.new, "ref": outcome.update.ref}
        for outcome in outcomes
        for gate, reason in outcome.stops.items()
    ]
    Journal.of(repo).extend("gate-failure", records)


def record_bypass(
    repo: Repository, reason: str, remote: str, outcomes: list[Outcome], error: str | None
) -> None:
    fields = {
        "reason": reason,
        "remote": remote.rpartition("@")[2],  # a URL may hold a password
        "refs": [{"ref": each.update.ref, "commit": each.update.new} for each in outcomes],
        "gates": list(dict.fromkeys(gate for outcome in outcomes for gate in outcome.stops)),
        "error": error,
    }
    Journal.of(repo).append("bypass", fields)
