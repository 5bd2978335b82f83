"""What is remembered of pushes: refusals and bypasses in the journal, and what was already said.

Standard library only: a bypass is recorded even if our other libraries cannot be loaded.
"""

from __future__ import annotations

from vibe_hooks.git.repository import Repository
from vibe_hooks.research.gates.push_result import CommitCheck, PushResult
from vibe_hooks.store import kinds
from vibe_hooks.store.derived import derived
from vibe_hooks.store.journal import Journal

_MOST_SUBJECTS = 4000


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


def note_waiting(repo: Repository, checks: list[CommitCheck]) -> set[str]:
    """The gates that wait for a review of something that no earlier push has named."""
    told = derived(repo, "needs-review", most=_MOST_SUBJECTS)
    gate_by_key = {}
    for check in checks:
        if not check.changes_research:
            continue
        for gate in check.waiting:
            for subject in gate.waiting:
                gate_by_key[f"{gate.project} {gate.id} {subject.subject}"] = gate.id
    known = told.get_many(gate_by_key)
    new = [key for key in gate_by_key if key not in known]
    told.put_many(dict.fromkeys(new, True))
    return {gate_by_key[key] for key in new}
