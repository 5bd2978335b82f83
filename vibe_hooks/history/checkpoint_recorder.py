"""Follows the work tree while an agent's check fails, and keeps each version of a changed file.

Hooks use this module. It runs `git status` once for each failing check, and reads only the files
whose size or time has changed. It never writes to git's refs, index or objects.
"""

from __future__ import annotations

import os
import stat

from vibe_hooks.disk import usable
from vibe_hooks.git.differences import Differences, matching_ignore_rules, paths_between

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from vibe_hooks.git.repository import Repository
    from vibe_hooks.settings import CheckpointSettings

    #: A path, and its versions before and after.
    Change = tuple[str, str, str]
    Stamp = tuple[int, ...]

# A version is `MODE:ID` of a kept content, or one of these.
ABSENT = ""
COMMITTED = "commit:"  # followed by the commit in which the file is as it was on disk
NOT_KEPT = "?"  # followed by anything that tells it from other versions

MAX_FOLLOWED = 2000
MAX_KEPT = 300  # files that one hook copies


class Recorder:
    """The files that differ from HEAD, as they were last seen. `stored` is from an earlier hook."""

    def __init__(
        self, repo: Repository, limits: CheckpointSettings, stored: dict[str, Any] | None
    ) -> None:
        self._repo = repo
        self._limits = limits
        self._room = limits.max_megabytes << 20
        self._copies = 0
        stored = stored or {}
        self._head: str = stored.get("head", "")
        self._files: dict[str, tuple[Stamp, str]] = stored.get("files", {})
        #: False if more files differed than are followed, or before the first scan.
        self._is_complete: bool = stored.get("is_complete", False)
        #: After a scan: the files that git does not track, and those that are as in HEAD.
        self.untracked: set[str] = set()
        self.clean: set[str] = set()

    def stored(self) -> dict[str, Any]:
        return {"head": self._head, "files": self._files, "is_complete": self._is_complete}

    def stamp(self, path: str) -> Stamp:
        """When the file was last changed, in nanoseconds, and more that tells versions apart."""
        try:
            found = os.lstat(os.path.join(self._repo.root, path))
        except OSError:
            return ()
        if not stat.S_ISREG(found.st_mode) and not stat.S_ISLNK(found.st_mode):
            return ()
        return max(found.st_mtime_ns, found.st_ctime_ns), found.st_size, found.st_mode, found.st_ino

    def changed_at(self, path: str) -> float:
        """A file that is gone was deleted when the nearest folder above it last changed."""
        stamp = self.stamp(path)
        if stamp:
            return stamp[0] / 1e9
        folder = os.path.dirname(os.path.join(self._repo.root, path))
        while not os.path.isdir(folder):
            folder = os.path.dirname(folder)
        return os.stat(folder).st_mtime

    def look_at(self, paths: Iterable[str]) -> list[Change]:
        """How these files have changed since they were last seen. Ignored ones are passed over."""
        paths = [path for path in dict.fromkeys(paths) if usable(path)]
        ignored = self._ignored([path for path in paths if path not in self._files])
        return self._update(path for path in paths if path not in ignored)

    def scan(self) -> list[Change]:
        """How any file has changed since it was last seen."""
        status = Differences(self._repo)
        if len(status.untracked) > MAX_KEPT:
            from vibe_hooks.signals.paths import is_generated

            status.untracked.sort(key=is_generated)  # so that the limits fall on those
        head, listed = status.head, status.tracked + status.untracked
        self.untracked = set(status.untracked)
        changes = self._update(listed[:MAX_FOLLOWED])
        differing = set(listed)
        self.clean = {path for path in self._files if path not in differing}
        if self._head and head and head != self._head:
            moved = paths_between(self._repo, self._head, head)
            self.clean |= set(moved[:MAX_FOLLOWED]) - differing
        for path in sorted(self.clean):
            before = self._known(path)
            seen = self._files.pop(path, None)
            if seen is None or seen[0] != self.stamp(path):
                changes.append((path, before, COMMITTED + head))
        self._head, self._is_complete = head, len(listed) <= MAX_FOLLOWED
        return changes

    def content_before(self, change: Change, edits: list[tuple[str, str]]) -> Change:
        """The change as an editing tool made it, if its replacements can be undone for certain."""
        from vibe_hooks.store.kept_contents import kept_content

        path, _, after = change
        mode, _, name = after.partition(":")
        content = kept_content(self._repo, name)
        if content is None:
            return change
        for old_text, new_text in reversed(edits):
            old, new = (text.encode(errors="replace") for text in (old_text, new_text))
            if b"\r\n" in content and b"\r" not in old + new:
                old, new = old.replace(b"\n", b"\r\n"), new.replace(b"\n", b"\r\n")
            if not old or not new or content.count(new) != 1:
                return change
            content = content.replace(new, old)
        return path, self._keep(mode, content), after

    def _ignored(self, paths: list[str]) -> set[str]:
        """A tracked file that an ignore rule names is found by the next scan."""
        if not paths:
            return set()
        nested = {path for path in paths if self._is_in_another_repository(path)}
        return nested | matching_ignore_rules(self._repo, paths)

    def _is_in_another_repository(self, path: str) -> bool:
        folder = os.path.dirname(path)
        while folder:
            if os.path.lexists(os.path.join(self._repo.root, folder, ".git")):
                return True
            folder = os.path.dirname(folder)
        return False

    def _known(self, path: str) -> str:
        if path in self._files:
            return self._files[path][1]
        if self._is_complete:
            return COMMITTED + self._head
        return NOT_KEPT

    def _update(self, paths: Iterable[str]) -> list[Change]:
        changes = []
        for path in paths:
            stamp = self.stamp(path)
            if path in self._files and self._files[path][0] == stamp:
                continue
            before, after = self._known(path), self._read(path, stamp)
            self._files[path] = stamp, after
            if after != before:
                changes.append((path, before, after))
        return changes

    def _read(self, path: str, stamp: Stamp) -> str:
        if not stamp:
            return ABSENT
        _, size, mode, _ = stamp
        if not self._limits.enabled or size > self._room or self._copies >= MAX_KEPT:
            return f"{NOT_KEPT}{stamp[0]}"
        place = os.path.join(self._repo.root, path)
        try:
            if stat.S_ISLNK(mode):
                return self._keep("120000", os.fsencode(os.readlink(place)))
            with open(place, "rb") as file:
                content = file.read()
        except OSError:
            return f"{NOT_KEPT}{stamp[0]}"
        if mode & stat.S_IXUSR:
            return self._keep("100755", content)
        return self._keep("100644", content)

    def _keep(self, mode: str, content: bytes) -> str:
        from vibe_hooks.store.kept_contents import keep_content

        self._room -= len(content)
        self._copies += 1
        return f"{mode}:{keep_content(self._repo, content)}"
