"""A file's text before and after an edit, from the tool's arguments and the disk."""

from __future__ import annotations

import os

from vibe_hooks.agent.protocol import text_in
from vibe_hooks.errors import InputError
from vibe_hooks.inputs.text import MEGABYTE, read_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from vibe_hooks.agent.protocol import Event

    Replacement = tuple[str, str, bool]  # the old text, the new text, and whether everywhere

MAX_FILE_BYTES = MEGABYTE
_MAX_PLACES = 8


def _plain(text: str) -> str:
    """Line endings as `read_text` gives them. Edits spell a CRLF file's either way."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def text_on_disk(path: str, limit: int = MAX_FILE_BYTES) -> str | None:
    """None for a file that is missing, binary or too large."""
    try:
        return read_text(path, limit=limit) if os.path.isfile(path) else None
    except InputError:
        return None


def _replacements(event: Event) -> list[Replacement] | None:
    edits = event.input.get("edits") if event.tool == "MultiEdit" else [event.input]
    found = []
    for edit in edits if isinstance(edits, list) else [None]:
        old, new = text_in(edit, "old_string"), text_in(edit, "new_string")
        if edit is None or old is None or new is None:
            return None
        found.append((_plain(old), _plain(new), edit.get("replace_all") is True))
    return found


def text_after(event: Event, before: str, limit: int = MAX_FILE_BYTES) -> str | None:
    """What the edit makes of `before`; None if it does not apply, or passes the limit."""
    if event.tool == "Write":
        content = text_in(event.input, "content")
        return None if content is None or len(content) > limit else _plain(content)
    replacements = _replacements(event)
    for old, new, everywhere in replacements or ():
        count = before.count(old) if everywhere else 1
        if old not in before or len(before) + count * (len(new) - len(old)) > limit:
            return None
        before = before.replace(old, new, count)
    return None if replacements is None else before


def versions(
    event: Event, path: str, is_last_seen: Callable[[str], bool] | None
) -> tuple[str | None, str | None]:
    """The text before and after an edit that has been made; None for one that cannot be told.

    Where the new text stands in several places, `is_last_seen` picks the right one. It is None
    for a file that we have not seen, and then they all count as edited.
    """
    original = text_in(event.response, "originalFile")
    before = _plain(original) if original is not None and len(original) <= MAX_FILE_BYTES else None
    if before is not None or event.tool == "Write":
        after = text_after(event, before or "")
        if after is not None or event.tool == "Write":
            return before, after
    after, replacements = text_on_disk(path), _replacements(event) or []
    if after is None:
        return None, None
    if is_last_seen is None:
        everywhere = [(old, new, True) for old, new, _ in replacements]
        return next(iter(_undone(after, everywhere)), after), after
    candidates = _undone(after, replacements)
    return next(filter(is_last_seen if candidates[1:] else bool, candidates), None), after


def _undone(after: str, replacements: list[Replacement]) -> list[str]:
    """Texts that the replacements would have turned into `after`."""
    texts = [after] if replacements else []
    for old, new, everywhere in reversed(replacements):
        texts = [each for text in texts for each in _undo(text, old, new, everywhere)]
        del texts[_MAX_PLACES:]
    return texts


def _undo(text: str, old: str, new: str, everywhere: bool) -> list[str]:
    count = text.count(new) if new else 0  # what was deleted leaves no trace of its place
    if not count or len(text) + (count if everywhere else 1) * len(old) > 2 * MAX_FILE_BYTES:
        return []
    if everywhere:
        return [text.replace(new, old)]
    found, at = [], -len(new)
    for _ in range(min(count, _MAX_PLACES)):
        at = text.index(new, at + len(new))
        found.append(text[:at] + old + text[at + len(new) :])
    return found
