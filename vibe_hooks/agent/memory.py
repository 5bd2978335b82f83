"""What one agent session's hooks remember between events.

None of it is needed later, so a record that is torn, or from another release, reads as empty.
"""

from __future__ import annotations

import os
from zlib import crc32

from vibe_hooks import clock
from vibe_hooks.agent.edit_marks import session_folder
from vibe_hooks.disk import make_folders
from vibe_hooks.store.derived import DerivedTable
from vibe_hooks.store.lock import FileLock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from vibe_hooks.git.repository import Repository
    from vibe_hooks.signals.failures.watch import FailureWatch

MAX_SESSIONS = 16
MAX_DAYS = 7
MAX_TOLD = 20_000
_MAX_HELD = 12


def digest(*parts: object) -> int:
    return crc32(ascii(parts).encode())


class Memory:
    """A session's plain values. Use it within a `with`, which locks, loads and saves.

    Do not nest one `with` in another. Without a repository it starts empty and keeps nothing.
    """

    def __init__(self, repo: Repository | None, session: str) -> None:
        self._session = session
        self._folder = ""
        if repo:
            self._folder = session_folder(repo, session)
        self._lock = FileLock(os.path.join(self._folder, "lock"), patience=5)
        self._table = DerivedTable(self._folder or None, "session")
        self._loaded = ""
        self._watch: FailureWatch | None = None

        # Every public attribute is stored.
        self.told: set[int] = set()
        self.held: list[str] = []  # replies that wait for an event which can take one
        # Failing checks: what `FailureWatch` and `AttemptLog` store of themselves.
        self.detector: dict[str, Any] = {}
        self.attempts: dict[str, Any] = {}
        self.failed_commands = 0
        self.warned_at_count: dict[str, int] = {}  # by a spiral's id
        # Commits.
        self.knows_head = False
        self.head: str | None = None
        self.commit_warnings: list[str] = []
        # The current turn. It has not begun while its time is 0.
        self.turn_started = 0.0
        self.turn_paths: list[str] = []
        self.turn_has_worked = False
        self.has_turns = False
        # Research.
        self.projects: list[str] | None = None  # their folders, once they were looked for
        self.ledgers: dict[str, tuple[int, int] | None] = {}  # by project: time and size
        self.snapshot: list[str] = []
        self.last_step: tuple[str, str | None] | None = None

    def __enter__(self) -> Memory:
        if self._folder:
            if not os.path.isdir(self._folder):
                _prune_sessions(os.path.dirname(self._folder))
                make_folders(self._folder)
            self._lock.__enter__()
            vars(self).update(self._table.get() or {})
            self._watch = None
            self._loaded = repr(self._stored())
        return self

    def __exit__(self, failure: object, *_details: object) -> None:
        if not self._folder:
            return
        try:
            stored = self._stored()
            if failure is None and repr(stored) != self._loaded:
                self._table.put("", stored)
        finally:
            self._lock.__exit__()

    def _stored(self) -> dict[str, Any]:
        if self._watch:
            self.detector = self._watch.stored()
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}

    @property
    def watch(self) -> FailureWatch:
        from vibe_hooks.signals.failures.watch import FailureWatch

        if self._watch is None and self.detector:
            self._watch = FailureWatch.restored(self.detector)
        if self._watch is None:
            self._watch = FailureWatch(self._session)
        return self._watch

    def hold(self, text: str) -> None:
        """Keep a reply for the next command's end."""
        others = [each for each in self.held if each != text]
        self.held = [*others, text][-_MAX_HELD:]

    def is_news(self, *key: object) -> bool:
        """Whether the key is seen for the first time. From now on it is not."""
        if digest(*key) in self.told or len(self.told) >= MAX_TOLD:
            return False
        self.told.add(digest(*key))
        return True


def _modified(path: str) -> float:
    try:
        return os.stat(path).st_mtime
    except OSError:
        return 0


def _prune_sessions(parent: str) -> None:
    """Make room for one more."""
    if not os.path.isdir(parent):
        return
    folders = [os.path.join(parent, name) for name in os.listdir(parent)]
    oldest = clock.now() - MAX_DAYS * clock.DAY
    for rank, folder in enumerate(sorted(folders, key=_modified, reverse=True), 1):
        if rank >= MAX_SESSIONS or _modified(folder) < oldest:
            import shutil

            shutil.rmtree(folder, ignore_errors=True)
