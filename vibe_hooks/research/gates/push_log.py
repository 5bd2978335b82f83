"""The journal's record of refused and bypassed pushes.

Standard library only: a bypass is recorded even if our other libraries cannot be loaded.
"""

from __future__ import annotations

import os

from vibe_hooks import clock
from vibe_hooks.disk import write_atomically
from vibe_hooks.git.repository import Repository
from vibe_hooks.research.gates.judgement import Judgement, Ruling
from vibe_hooks.store import kinds
from vibe_hooks.store.journal import Journal, state_dir

_ECHO_SECONDS = 120


def not_yet_told(repo: Repository, judgements: list[Judgement]) -> list[Judgement]:
    """pre-commit runs `pre-push.legacy` first, and then us again: they may share a commit."""
    path = os.path.join(state_dir(repo), "told")
    marks = {" ".join([each.update.new, *each.reasons]): each for each in judgements}
    try:
        if marks and os.environ.get("PRE_COMMIT_RUNNING_LEGACY"):
            write_atomically(path, "\n".join(marks).encode(), durable=False)
        elif marks and os.environ.get("PRE_COMMIT"):
            recent = clock.now() - os.path.getmtime(path) < _ECHO_SECONDS
            with open(path, encoding="ascii", errors="replace") as file:
                told = file.read().splitlines() if recent else []
            os.unlink(path)
            return [judgement for mark, judgement in marks.items() if mark not in told]
    except OSError:
        pass  # at worst, something is said twice
    return judgements


def record_failures(repo: Repository, judgements: list[Judgement]) -> None:
    records = [
        {"gate": gate, "reason": reason, "commit": each.update.new, "ref": each.update.ref}
        for each in judgements
        for gate, reason in each.reasons.items()
    ]
    Journal.of(repo).extend(kinds.GATE_FAILURE, records)


def record_bypass(repo: Repository, remote: str, ruling: Ruling) -> None:
    judgements = ruling.judgements
    fields = {
        "reason": ruling.bypass,
        "remote": remote.rpartition("@")[2],  # a URL may hold a password
        "refs": [{"ref": each.update.ref, "commit": each.update.new} for each in judgements],
        "gates": list(dict.fromkeys(gate for each in judgements for gate in each.reasons)),
        "error": ruling.failure,
    }
    Journal.of(repo).append(kinds.BYPASS, fields)
