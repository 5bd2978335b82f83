"""Reads the `*** Begin Patch` format, in which OpenAI's models edit files in every client."""

from __future__ import annotations

from vibe_hooks.signals.events import Replacement

_WHOLE = ("*** Add File", "*** Delete File")
_IN_PART = ("*** Update File", "*** Move to")


def replacements_in(patch: str) -> list[Replacement]:
    """One for each hunk. A file that is added or deleted is replaced whole."""
    hunks: list[tuple[str, bool, list[str]]] = []
    for line in patch.replace("\r\n", "\n").split("\n"):
        heading, _, path = line.partition(": ")
        if heading in _WHOLE + _IN_PART:
            hunks.append((path.strip(), heading in _WHOLE, []))
        elif hunks and line.startswith("@@") and hunks[-1][2]:
            hunks.append((hunks[-1][0], False, []))
        elif hunks and line[:1] in ("+", "-", " "):
            hunks[-1][2].append(line)
    replacements = []
    for path, is_whole, lines in hunks:
        old = None
        if not is_whole:
            old = _side(lines, "-")
        replacements.append(Replacement(path, old, _side(lines, "+")))
    return replacements


def _side(lines: list[str], sign: str) -> str:
    return "".join(line[1:] + "\n" for line in lines if line[0] in (sign, " "))
