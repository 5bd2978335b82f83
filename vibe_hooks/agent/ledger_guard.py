"""Refuses an edit that would add a claim event without a confounder status."""

from __future__ import annotations

import os

from vibe_hooks.agent import places
from vibe_hooks.errors import InputError
from vibe_hooks.inputs.text import MAX_TEXT_BYTES, decode_in_hook, read_bytes
from vibe_hooks.installation import load_libraries
from vibe_hooks.text import listed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.agent.context import HookContext
    from vibe_hooks.signals.events import Replacement

# An event is a fenced block, or names its type. The ledger's reader is slow to load.
_SIGNS_OF_EVENTS = ("```", "~~~", "event")


def missing_confounder_status(context: HookContext) -> str | None:
    """Why an edit is refused. Claims that lacked the status before it do not stand in its way."""
    added = []
    for spelled, path in zip(context.event.paths, context.files, strict=True):
        if places.is_ledger(path):
            before = _text_on_disk(path)
            edits = [edit for edit in context.event.edits if edit.path == spelled]
            lacking = _without_status(_text_after(before, edits))
            if lacking:
                known = set(_without_status(before))
                added += [claim for claim in lacking if claim not in known]
    if not added or "confounder-status" in context.settings.claims.skip_rules:
        return None
    return (
        f"this edit leaves {listed(added)} without a confounder_status. Add one to the event: "
        "RAW, CONDITIONED, MATCHED or ROBUST, or NOT_APPLICABLE if it states no effect."
    )


def _text_on_disk(path: str) -> str:
    if not os.path.isfile(path):
        return ""
    try:
        content = read_bytes(path)
        if not content.isascii() or b"\0" in content:
            load_libraries()  # a library decodes what is not UTF-8
        return decode_in_hook(content, path)
    except InputError:
        return ""


def _text_after(text: str, edits: list[Replacement]) -> str:
    """Empty if an edit does not apply, or the text passes the limit."""
    for edit in edits:
        # Edits spell a CRLF file's line endings either way.
        old, new, count = text, edit.new.replace("\r\n", "\n"), 1
        if edit.old is not None:
            old = edit.old.replace("\r\n", "\n")
        if edit.everywhere:
            count = text.count(old)
        if old not in text or len(text) + count * (len(new) - len(old)) > MAX_TEXT_BYTES:
            return ""
        if old:
            text = text.replace(old, new, count)
        else:
            text += new
    return text


def _without_status(text: str) -> list[str]:
    lowered = text.lower().replace("prevent", "")
    if not any(sign in lowered for sign in _SIGNS_OF_EVENTS):
        return []
    from vibe_hooks.research.ledger.reader import read_ledger

    return [
        claim.id
        for claim in read_ledger(text).claims
        if any(entry.is_event for entry in claim.entries)
        and not (claim.get("confounder_status") or claim.harness)
    ]
