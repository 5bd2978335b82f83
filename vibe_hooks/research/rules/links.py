"""Rules on what a claim stands on: other claims, and assumptions."""

from collections.abc import Iterator

from vibe_hooks.research import layout
from vibe_hooks.research.findings import Finding
from vibe_hooks.research.ledger.model import Claim
from vibe_hooks.research.ledger.statuses import DOUBTED
from vibe_hooks.research.rules.assumptions import FAILED
from vibe_hooks.research.rules.case import Case
from vibe_hooks.research.rules.catalog import finding

_CHALLENGE = "Set it to CHALLENGED, or show that it stands without."


def _living(case: Case) -> Iterator[Claim]:
    return (claim for claim in case.ledger.claims if not claim.is_killed)


def _is_in_doubt(claim: Claim) -> bool:
    return claim.standing in DOUBTED or claim.is_disputed


def dependency_missing(case: Case) -> Iterator[Finding]:
    for claim in _living(case):
        for name in claim.depends_on:
            if name == claim.id or name not in case.ledger.by_id:
                target = "itself" if name == claim.id else f"{name}, which is not in the ledger"
                fix = "Add that claim, or correct the id."
                yield finding(
                    "dependency-missing", claim, "depends_on", f"depends on {target}", fix
                )


def dependency_killed(case: Case) -> Iterator[Finding]:
    for claim in (claim for claim in _living(case) if not _is_in_doubt(claim)):
        for base in filter(None, map(case.ledger.by_id.get, claim.depends_on)):
            problem = f"depends on {base.id}, which is {base.standing}"
            if base.is_killed:
                yield finding("dependency-killed", claim, "depends_on", problem, _CHALLENGE)
            elif claim.is_promoted and _is_in_doubt(base):
                yield finding(
                    "dependency-killed", claim, "depends_on", problem, _CHALLENGE, "warning"
                )


def assumption_missing(case: Case) -> Iterator[Finding]:
    for claim in () if case.alone else _living(case):
        for name in claim.assumptions:
            if name not in (case.assumptions or {}):
                problem = f"assumes {name}, which is not in the register"
                fix = f"Add it to {layout.REGISTER}, or correct the id."
                kept = case.assumptions is not None
                yield finding(
                    "assumption-missing",
                    claim,
                    "assumptions",
                    problem,
                    fix,
                    "error" if kept else "warning",
                )


def assumption_failed(case: Case) -> Iterator[Finding]:
    for claim in (claim for claim in _living(case) if not _is_in_doubt(claim)):
        for name in claim.assumptions:
            if status := (case.assumptions or {}).get(name):
                problem = f"assumes {name}, which is {status}"
                yield finding(
                    "assumption-failed",
                    claim,
                    "assumptions",
                    problem,
                    _CHALLENGE,
                    "error" if status == FAILED else "warning",
                )
