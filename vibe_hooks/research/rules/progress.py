"""PROGRESS.md only grows. New entries go on top, so the order of lines tells nothing."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from vibe_hooks.inputs.comments import without_comments
from vibe_hooks.research.findings import Finding
from vibe_hooks.research.layout import PROGRESS
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.patterns import pattern
from vibe_hooks.text import shortened

_HOUSEKEEPING = pattern(r"\W*(?:last[ _]updated|no entries|nothing yet|none yet)|\W*$", re.I)
_COUNTER = pattern(r"\W*(?:total|current|latest|last)\b[^:]{0,30}:", re.I)
_MEANING = pattern(r"\d+|\b(?:not?|never|non|without)\b|n't")
_ID = pattern(r"\b(?:C|CLM|CLAIM|A|S|(?:DEC|SEED)-\d{8})-\d+")
_MOST_COMPARED = 100


class _Line(NamedTuple):
    """A line of the log."""

    text: str
    #: The heading that it stands under, or the line itself in a log without headings.
    entry: str


def _logged(text: str) -> list[_Line]:
    """The lines of the entries, without the title, the introduction, totals and front matter."""
    text = without_comments(text)
    if text.startswith("---\n"):
        text = text.partition("\n---\n")[2] or text
    lines: list[_Line] = []
    heading = ""
    for line in (" ".join(line.replace("**", "").split()) for line in text.split("\n")):
        if not heading and _COUNTER.match(line):
            continue
        dated = any(map(str.isdigit, line))
        if line.startswith("##") or (line.startswith("# ") and dated and lines):
            heading = line
        if (heading or line.startswith(("- ", "* ", "+ ")) or dated) and not (
            _HOUSEKEEPING.match(line) or (line.startswith("# ") and not heading)
        ):
            lines.append(_Line(line.lstrip("#-*+ "), (heading or line).lstrip("#-*+ ")))
    return lines


def _beyond(lines: list[_Line], others: list[_Line]) -> list[_Line]:
    """Those of `lines` that `others` lacks. A line that moved to another entry is not lost."""
    spare = Counter(line.text for line in others)
    spare.subtract(line.text for line in lines)
    exact = Counter(others)
    found = []
    for line in lines:
        exact[line] -= 1
        if exact[line] < 0 and spare[line.text] < 0:
            spare[line.text] += 1
            found.append(line)
    return found


def _is_corrected(line: _Line, added: list[_Line]) -> bool:
    """Whether it was rewrapped, added to, renumbered by a merge, or had a typo fixed.

    A number or a `not` is no typo.
    """
    if _ID.sub("", line.text) in [_ID.sub("", other.text) for other in added]:
        return True
    if line.text in " ".join(other.text for other in added if other.entry == line.entry):
        return True
    import difflib

    meaning = _MEANING.findall(line.text.lower())
    alike = [o.text[:300] for o in added if _MEANING.findall(o.text.lower()) == meaning]
    return bool(difflib.get_close_matches(line.text[:300], alike, 1, 0.9))


def progress_lost(notebook: Notebook, earlier: Notebook, _adjacent: bool) -> Iterator[Finding]:
    text = earlier.text(PROGRESS) or ""
    if text == notebook.text(PROGRESS):
        return
    before = _logged(text)
    if not before:
        return
    # Old entries may move to PROGRESS-2026.md or the like.
    now = [
        line
        for name in notebook.project.glob("progress*.md")
        for line in _logged(notebook.text(name) or "")
    ]
    lost, added = _beyond(before, now), _beyond(now, before)
    if len(lost) <= _MOST_COMPARED:
        entries = {line.entry for line in lost}
        nearest = sorted(added, key=lambda line: line.entry not in entries)[:_MOST_COMPARED]
        lost = [line for line in lost if not _is_corrected(line, nearest)]
    for entry, line in {line.entry: line for line in reversed(lost)}.items():
        part = ""
        if line.text != entry:
            part = f'the line "{shortened(line.text, 40)}" of '
        message = f'{PROGRESS} has lost {part}the entry "{shortened(entry, 40)}".'
        fix = "Restore it, and put a correction in a new entry."
        yield Finding("", "error", notebook.project.path(PROGRESS), 1, None, message, fix, entry)
