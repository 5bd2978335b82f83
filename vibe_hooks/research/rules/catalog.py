"""Every rule's id and what it asks for. Ids never change: settings and CI refer to them."""

from vibe_hooks.errors import VibeError
from vibe_hooks.research.findings import Finding, Severity
from vibe_hooks.research.ledger.model import Claim

RULES = {
    "unreadable": "All that looks like a claim can be read.",
    "ignored-files": "Git sees the research folder and its ledger.",
    "claim-schema": "Each claim fits the claim schema.",
    "seed-schema": "Each seed that is written as YAML fits the seed schema.",
    "schema-changed": "The project's schemas and thresholds stay as they are.",
    "duplicate-id": "An id is defined once; only events repeat it.",
    "status-conflict": "A table agrees with the entries that it sums up.",
    "status-change": "A status changes only in the allowed ways.",
    "type-changed": "A claim keeps its type unless a review agrees.",
    "confidence-formula": "A confidence follows from its components.",
    "confidence-explosion": "A rise in confidence of over 0.30 is reviewed.",
    "confounder-status": "Events say how far the confounder harness has come.",
    "promotion-harness": "A promoted claim has passed the confounder harness.",
    "promotion-review": "A promoted claim has been accepted by a review.",
    "promotion-source": "A promoted claim cites a source.",
    "counter-evidence": "From 0.60, a promoted claim has had a search for counter-evidence.",
    "kill-needs-seed": "A claim that was killed but may be true leaves a seed.",
    "circuit-breaker": "Three equal objections make a claim DISPUTED.",
    "disputed": "A DISPUTED claim records the objection, and is frozen.",
    "review-backlog": "Fewer than five claims wait for a review.",
    "dependency-missing": "Each dependency is another claim of the ledger.",
    "dependency-killed": "No claim stands on one that has fallen.",
    "assumption-missing": "Each assumption is in the register.",
    "assumption-failed": "No claim stands on an assumption that failed.",
    "claim-deleted": "No claim, and no review that refused one, leaves the ledger.",
    "progress-lost": "No entry leaves PROGRESS.md.",
    "state-length": "STATE.md has 100 lines at most.",
}


def check_rule_ids(ids: tuple[str, ...]) -> None:
    """Raise `VibeError` for one that names no rule."""
    for unknown in set(ids) - set(RULES):
        import difflib

        close = difflib.get_close_matches(unknown, RULES, 1, 0.5)
        hint = f"Did you mean {close[0]}?" if close else f"The rules are {', '.join(RULES)}."
        raise VibeError(f"claims.skip_rules names {unknown}, which is no rule. {hint}")


def finding(
    rule: str,
    claim: Claim,
    key: str | None,
    problem: str,
    fix: str,
    severity: Severity = "error",
    about: str | None = None,
) -> Finding:
    """A finding at the claim's field `key`. `problem` is a sentence without its subject."""
    return Finding(
        rule, severity, *claim.place(key), claim.id, f"{claim.id} {problem}.", fix, about
    )
