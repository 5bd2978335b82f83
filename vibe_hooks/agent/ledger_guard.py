"""Refuses an edit that would add a claim event without a confounder status."""

from __future__ import annotations

from vibe_hooks.agent import edits
from vibe_hooks.inputs.text import MAX_TEXT_BYTES
from vibe_hooks.installation import load_libraries

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.agent.scene import Scene

# An event is a fenced block, or names its type. The ledger's reader is slow to load.
_SIGNS_OF_EVENTS = ("```", "~~~", "event")


def missing_confounder_status(scene: Scene, path: str) -> str | None:
    """Why an edit is refused. Claims that lacked the status before it do not stand in its way."""
    before = edits.text_on_disk(path, MAX_TEXT_BYTES) or ""
    lacking = _without_status(edits.text_after(scene.event, before, MAX_TEXT_BYTES) or "")
    known = set(_without_status(before)) if lacking else set()
    added = [claim for claim in lacking if claim not in known]
    if not added or "confounder-status" in scene.settings.claims.skip_rules:
        return None
    from vibe_hooks.agent.claims import listed

    return (
        f"this edit leaves {listed(added)} without a confounder_status. Add one to the event: "
        "RAW, CONDITIONED, MATCHED or ROBUST, or NOT_APPLICABLE if it states no effect."
    )


def _without_status(text: str) -> list[str]:
    lowered = text.lower()
    if not any(sign in lowered for sign in _SIGNS_OF_EVENTS):
        return []
    load_libraries()
    from vibe_hooks.research.ledger import support
    from vibe_hooks.research.ledger.reader import read_ledger

    return [
        claim.id
        for claim in read_ledger(text).claims
        if any(entry.is_event for entry in claim.entries)
        and not (claim.get("confounder_status") or support.harness(claim))
    ]
