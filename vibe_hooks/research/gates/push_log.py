"""The journal's record of refused and bypassed pushes.

Standard library only: a bypass is recorded even if our other libraries cannot be loaded.
"""

from __future__ import annotations

from vibe_hooks.git.repository import Repository
from vibe_hooks.research.gates.push_result import CommitCheck, PushResult
from vibe_hooks.store import kinds
from vibe_hooks.store.journal import Journal


def record_failures(repo: Repository, checks: list[CommitCheck]) -> None:
    records = [
        {"gate": gate, "reason": reason, "commit": each.update.new, "ref": each.update.ref}
        for each in checks
        for gate, reason in each.reasons.items()
    ]
    Journal.of(repo).extend(kinds.GATE_FAILURE, records)


def record_bypass(repo: Repository, remote: str, result: PushResult) -> None:
    checks = result.checks
    fields = {
        "reason": result.bypass,
        "remote": remote.rpartition("@")[2],  # a URL may hold a password
        "refs": [{"ref": each.update.ref, "commit": each.update.new} for each in checks],
        "gates": list(dict.fromkeys(gate for each in checks for gate in each.reasons)),
        "error": result.failure,
    }
    Journal.of(repo).append(kinds.BYPASS, fields)
