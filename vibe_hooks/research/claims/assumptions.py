"""ASSUMPTION-REGISTER.md: each assumption's status, from headings, lines or a table."""

import re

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
    for piece in markdown.pieces(text):
        lines = piece.body if isinstance(piece, markdown.FencedBlock) else [piece]
        for line in (line for line in lines if isinstance(line, markdown.Line)):
            opens = _OPENS.match(line.text) and assumption_ids(line.text)
            if opens:
                current = opens[0]
                found.setdefault(current, None)
            elif markdown.heading(line):
                current = None
            if current and (status := _status_in(line, bool(opens))):
                found[current] = FAILED if status[1] else RETIRED if status[2] else None
    return found


def _status_in(line: markdown.Line, opens: bool) -> re.Match[str] | None:
    item = item_of(line)
    if item.key == "status":
        return _STATUS.search(line.text[item.start :].rpartition("\u2192")[2].replace("_", "-"))
    # On the id's own line, only a whole cell or a tag: its text may well say "failed".
    parts = re.split(r"[|\[(]|[Ss]tatus:", line.text.replace("_", "-"))[1:] if opens else []
    words = (part.strip(" *`])") for part in parts)
    return next(
        filter(None, (_STATUS.match(w) for w in words if " " not in w or w.isupper())), None
    )
