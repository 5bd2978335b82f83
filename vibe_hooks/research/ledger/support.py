"""Old names of a claim's properties, until their last users have moved."""

from vibe_hooks.research.ledger.model import Claim


def kill_reason(claim: Claim) -> str | None:
    return claim.kill_reason


def estimates(claim: Claim) -> list[str | None]:
    return claim.estimates
