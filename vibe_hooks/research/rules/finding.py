"""A rule's findings. Their `rule` is left empty: it comes from the table."""

from vibe_hooks.research.findings import Finding, Severity
from vibe_hooks.research.ledger.model import Claim


def finding(
    claim: Claim,
    key: str | None,
    problem: str,
    fix: str,
    severity: Severity = "error",
    about: str | None = None,
) -> Finding:
    """A finding at the claim's field `key`. `problem` is a sentence without its subject."""
    return Finding("", severity, *claim.place(key), claim.id, f"{claim.id} {problem}.", fix, about)
