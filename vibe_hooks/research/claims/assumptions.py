"""ASSUMPTION-REGISTER.md: each assumption's status, from headings, lines or a table."""

import re
from collections.abc import Iterator

from vibe_hooks.research.ledger import markdown
from vibe_hooks.research.ledger.fields import item_of
from vibe_hooks.research.ledger.values import DASH, assumption_ids
from vibe_hooks.research.patterns import pattern

FAILED, RETIRED = "TESTED-FAIL", "RETIRED"

_OPENS = pattern(rf"[\W_]{{0,12}}(?:(?:assumption|id)[\W_]{{1,5}}){{0,2}}A{DASH}?\d", re.I)
_STATUS = pattern(r"\b(?:(tested\W?fail|failed|refuted)|(retired)|active|tested\W?ok)", re.I)


def read_assumptions(text: str) -> dict[str, str | None]:
    """By id: `FAILED`, `RETIRED`, or None for an assumption that still holds."""
    found: dict[str, str | None] = {}
    current = None
    for line in _lines(text):
        opens = _OPENS.match(line.text) and assumption_ids(line.text)
        if opens:
            current = opens[0]
            found.setdefault(current, None)
        elif markdown.heading(line):
            current = None
        if current and (status := _status_in(line, bool(opens))):
            found[current] = None
            if status[1]:
                found[current] = FAILED
            elif status[2]:
                found[current] = RETIRED
    return found


def _lines(text: str) -> Iterator[markdown.Line]:
    for piece in markdown.pieces(text):
        if isinstance(piece, markdown.FencedBlock):
            yield from piece.body
        elif isinstance(piece, markdown.Line):
            yield piece


def _status_in(line: markdown.Line, opens: bool) -> re.Match[str] | None:
    item = item_of(line)
    if item.key == "status":
        return _STATUS.search(line.text[item.start :].rpartition("\u2192")[2].replace("_", "-"))
    # On the id's own line, only a whole cell or a tag: its text may well say "failed".
    parts = []
    if opens:
        parts = re.split(r"[|\[(]|[Ss]tatus:", line.text.replace("_", "-"))[1:]
    words = (part.strip(" *`])") for part in parts)
    return next(
        filter(None, (_STATUS.match(w) for w in words if " " not in w or w.isupper())), None
    )
