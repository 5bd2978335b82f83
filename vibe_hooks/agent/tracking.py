"""Feeds a file's versions to the spiral detector, as if each edit were a commit.

The file's record holds checksums of its lines, never their text.
"""

from __future__ import annotations

from zlib import crc32

from vibe_hooks.agent.alignment import align
from vibe_hooks.git.commits import CODE, Change, Commit
from vibe_hooks.settings import SpiralSettings
from vibe_hooks.signals.attempts import step
from vibe_hooks.signals.lines import fingerprinted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from vibe_hooks.agent.alignment import Span
    from vibe_hooks.git.commits import Hunk
    from vibe_hooks.signals.attempts import Rewrite

MAX_LINES = 20_000
_SOMEONE_ELSE = "?"


class _Text:
    def __init__(self, text: str) -> None:
        self.lines = text.encode("utf-8", "replace").split(b"\n")
        self.sums = list(map(crc32, self.lines))


class TrackedFile:
    """Changes `record` in place."""

    def __init__(self, path: str, record: dict[str, Any], rule: SpiralSettings, now: int) -> None:
        self._path = path
        self._record = record
        self._now = now
        # Every rewrite is of interest: which of them are attempts depends on the commands between.
        self._rule = SpiralSettings()
        vars(self._rule).update(vars(rule), attempts=2)

    def is_current(self, text: str) -> bool:
        return _Text(text).sums == self._record.get("sums")

    def look(self, text: str) -> None:
        """Take in a version that is about to be overwritten, as its text will then be gone."""
        if text.count("\n") < MAX_LINES:
            version = _Text(text)
            self._catch_up(version)
            self._hunks([(0, 0, 0, len(version.lines))], None, version)

    def edit(self, before: str | None, after: str, author: str, number: int) -> list[Rewrite]:
        """The rewrites of the author's own fresh lines. `number` becomes the attempt's id."""
        if max(after.count("\n"), (before or "").count("\n")) >= MAX_LINES:
            self._record.clear()
            return []
        new = _Text(after)
        if new.sums == self._record.get("sums"):
            return []  # a parallel hook has seen it already
        old = None if before is None else _Text(before)
        if old:
            self._catch_up(old)
        return self._step(old, new, author, number)

    def _catch_up(self, version: _Text) -> None:
        """A formatter, a command or a person may have changed the file since we saw it."""
        if self._record.get("sums", version.sums) != version.sums:
            self._step(None, version, _SOMEONE_ELSE, 0)
        self._record["sums"] = version.sums

    def _step(self, old: _Text | None, new: _Text, author: str, number: int) -> list[Rewrite]:
        record = self._record
        hunks = self._hunks(align(record.get("sums", []), new.sums), old, new)
        commit = Commit(str(number), (), author, self._now, 0, self._now, "")
        commit.changes = [Change(self._path, self._path, "M", "", "", CODE, hunks)]
        record["fresh"], rewrites = step(record.get("fresh", {}), commit, self._rule, _no_bridge)
        prints = record["prints"]
        record["prints"] = {line: prints[line] for line in prints.keys() & new.sums}
        record["sums"] = new.sums
        return rewrites

    def _hunks(self, spans: list[Span], old: _Text | None, new: _Text) -> list[Hunk]:
        """Without the old text, a line that goes has the fingerprint that it came with."""
        prints = self._record.setdefault("prints", {})
        patch = fingerprinted(_patch(spans, old, new), self._path) if spans else []
        hunks: list[Hunk] = []
        for (start, gone, new_start, come), (*_, removed, added) in zip(spans, patch, strict=True):
            if old is None:
                sums = self._record.get("sums", [])[start : start + gone]
                removed = [prints.get(line, line) for line in sums]
            prints.update(zip(new.sums[new_start : new_start + come], added, strict=True))
            hunks.append((start, gone, new_start, come, removed, added))
        return hunks


def _patch(spans: list[Span], old: _Text | None, new: _Text) -> bytes:
    lines = [b""]
    for start, gone, new_start, come in spans:
        removed = old.lines[start : start + gone] if old else []
        lines.append(b"@@ -%d,%d +%d,%d @@" % (start + 1, len(removed), new_start + 1, come))
        lines += [b"-" + line for line in removed]
        lines += [b"+" + line for line in new.lines[new_start : new_start + come]]
    return b"\n".join(lines)


def _no_bridge(_old: str, _new: str) -> None:
    """The detector sees every version, so it has no gap to bridge."""
