"""Rules on what a claim stands on: other claims, and assumptions."""

from collections.abc import Iterator

from vibe_hooks.research import layout
from vibe_hooks.research.findings import Finding, Severity
from vibe_hooks.research.ledger.model import Claim
from vibe_hooks.research.ledger.statuses import DOUBTED
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.rules.finding import finding

_CHALLENGE = "Set it to CHALLENGED, or show that it stands without."


def _living(notebook: Notebook) -> Iterator[Claim]:
    return (claim for claim in notebook.ledger.claims if not claim.is_killed)


def _is_in_doubt(claim: Claim) -> bool:
    return claim.standing in DOUBTED or claim.is_disputed


def dependency_missing(notebook: Notebook) -> Iterator[Finding]:
    for claim in _living(notebook):
        for name in claim.depends_on:
            if name == claim.id or name not in notebook.ledger.by_id:
                target = "itself"
                if name != claim.id:
                    target = f"{name}, which is not in the ledger"
                fix = "Add that claim, or correct the id."
                yield finding(claim, "depends_on", f"depends on {target}", fix)


def dependency_killed(notebook: Notebook) -> Iterator[Finding]:
    for claim in (claim for claim in _living(notebook) if not _is_in_doubt(claim)):
        for base in filter(None, map(notebook.ledger.by_id.get, claim.depends_on)):
            problem = f"depends on {base.id}, which is {base.standing}"
            if base.is_killed:
                yield finding(claim, "depends_on", problem, _CHALLENGE)
            elif claim.is_promoted and _is_in_doubt(base):
                yield finding(claim, "depends_on", problem, _CHALLENGE, "warning")


def assumption_missing(notebook: Notebook) -> Iterator[Finding]:
    if notebook.alone:
        return
    for claim in _living(notebook):
        for name in claim.assumptions:
            if name not in (notebook.assumptions or {}):
                problem = f"assumes {name}, which is not in the register"
                fix = f"Add it to {layout.REGISTER}, or correct the id."
                severity: Severity = "error"
                if notebook.assumptions is None:
                    severity = "warning"
                yield finding(claim, "assumptions", problem, fix, severity)


def assumption_failed(notebook: Notebook) -> Iterator[Finding]:
    for claim in (claim for claim in _living(notebook) if not _is_in_doubt(claim)):
        for name in claim.assumptions:
            if status := (notebook.assumptions or {}).get(name):
                problem = f"assumes {name}, which is {status}"
                severity: Severity = "warning"
                if status == "TESTED-FAIL":
                    severity = "error"
                yield finding(claim, "assumptions", problem, _CHALLENGE, severity)
