"""The cache: what the hook has derived from git, so that no commit is read twice.

It is never needed. One that is missing, damaged, locked or read-only answers nothing.
"""

from __future__ import annotations

import marshal
import os
import sqlite3
from zlib import crc32

from vibe_hooks.disk import write_atomically
from vibe_hooks.errors import VibeError
from vibe_hooks.store.journal import Journal, state_dir

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

    from vibe_hooks.git.repository import Repository
    from vibe_hooks.settings import SpiralSettings

FOLDER = ".vibe-check/cache"
VERSION = 2

# The tables, and how many rows each keeps.
CHANGES = "changes"  # by commit: touched files and hunks, for timelines, stability and baselines
STATES = "states"  # by commit: the spiral detector's state after it
HEADS = "heads"  # the commit that the hook saw last
WARNINGS = "warnings"  # the latest ones given, so that a copy of a commit is not warned of again
MAX_COMMITS = 3000
_ROWS = {CHANGES: MAX_COMMITS, STATES: 48, HEADS: 1, WARNINGS: 100}
_MAX_CHANGES_BYTES = 32 << 10
_MARSHAL_FORMAT = 4  # the same in every Python that we support


class Cache:
    """Tables of plain values by key. Use it in a `with`; it is saved at the end."""

    def __init__(self, repo: Repository, rule: SpiralSettings, *, create: bool = False) -> None:
        self.path: str | None = None
        self._db: sqlite3.Connection | None = None
        self._pending: dict[str, dict[str, bytes]] = {table: {} for table in _ROWS}
        self._create = create
        try:
            self.path = _locate(repo, create)
            stamp = _stamp(repo, rule)
        except (OSError, VibeError):
            return
        if self.path and (create or os.path.exists(self.path)):
            self._open(self.path, stamp)
            if create and not self._db and not os.path.exists(self.path):
                self._open(self.path, stamp)

    def _open(self, path: str, stamp: int) -> None:
        try:
            self._db = sqlite3.connect(path, timeout=0.2, isolation_level=None)
            self._db.execute("PRAGMA synchronous = OFF")
            found = self._db.execute("PRAGMA user_version").fetchone()[0]
            if found == stamp:
                return
            if found or not self._create:
                raise sqlite3.DatabaseError("made under other settings")
            tables = "".join(f"CREATE TABLE {t} (key TEXT UNIQUE, value BLOB);" for t in _ROWS)
            self._db.executescript(f"BEGIN; {tables} PRAGMA user_version = {stamp}; COMMIT")
        except sqlite3.Error as error:
            self._give_up(error)

    def _give_up(self, error: sqlite3.Error) -> None:
        if self._db:
            self._db.close()
        self._db = None
        busy = getattr(error, "sqlite_errorname", "").startswith(("SQLITE_BUSY", "SQLITE_LOCKED"))
        if self._create and self.path and not busy:
            _discard(self.path)

    def get(self, table: str, keys: Sequence[str]) -> dict[str, Any]:
        """Those of these keys that it holds, with their values."""
        if not self._db:
            return {}
        query = f"SELECT key, value FROM {table}"
        try:
            if len(keys) > 500:
                wanted = set(keys)
                rows = [row for row in self._db.execute(query) if row[0] in wanted]
            else:
                marks = ",".join("?" * len(keys))
                rows = self._db.execute(f"{query} WHERE key IN ({marks})", keys).fetchall()
        except sqlite3.Error as error:
            self._give_up(error)
            return {}
        return {key: marshal.loads(value[4:]) for key, value in rows if _is_whole(value)}

    def put(self, table: str, values: Mapping[str, Any]) -> None:
        for key, value in values.items() if self._create else ():
            content = marshal.dumps(value, _MARSHAL_FORMAT)
            if table != CHANGES or len(content) <= _MAX_CHANGES_BYTES:
                self._pending[table][key] = crc32(content).to_bytes(4) + content

    @property
    def is_usable(self) -> bool:
        return self._db is not None

    def __enter__(self) -> Cache:
        return self

    def __exit__(self, *_exception: object) -> None:
        if not self._db:
            return
        try:
            self._db.execute("BEGIN")
            for table, rows in self._pending.items():
                if rows:
                    oldest = f"(SELECT max(rowid) FROM {table}) - {_ROWS[table]}"
                    self._db.executemany(f"REPLACE INTO {table} VALUES (?, ?)", rows.items())
                    self._db.execute(f"DELETE FROM {table} WHERE rowid <= {oldest}")
            self._db.execute("COMMIT")
            self._db.close()
        except sqlite3.Error as error:
            self._give_up(error)


def _is_whole(value: object) -> bool:
    return isinstance(value, bytes) and crc32(value[4:]).to_bytes(4) == value[:4]


def _locate(repo: Repository, create: bool) -> str | None:
    """The file's name holds a secret of this clone, so a cache that was committed is never read."""
    folder = os.path.join(repo.root, *FOLDER.split("/"))
    ignore = os.path.join(folder, ".gitignore")
    if repo.bare or any(map(os.path.islink, (os.path.dirname(folder), folder, ignore))):
        return None
    secret = os.path.join(state_dir(repo), "cache-id")
    if create and not os.path.exists(secret):
        with Journal.of(repo).lock:
            if not os.path.exists(secret):
                write_atomically(secret, os.urandom(16))
    with open(secret, "rb") as file:
        name = f"v{VERSION}-{file.read(8).hex()}.sqlite"
    if create and not (os.path.exists(ignore) and os.path.getsize(ignore)):
        write_atomically(ignore, b"*\n", durable=False)
    return os.path.join(folder, name)


def _stamp(repo: Repository, rule: SpiralSettings) -> int:
    """A number that changes with anything, other than history, that the content depends on."""
    values = (
        VERSION,
        rule.attempts,
        rule.window_minutes,
        rule.min_share,
        rule.include,
        rule.exclude,
    )
    stamp = crc32(repr(values).encode())
    for path in (
        os.path.join(repo.root, ".mailmap"),
        os.path.join(repo.root, ".gitattributes"),
        os.path.join(repo.common_dir, "info", "attributes"),
        os.path.join(repo.common_dir, "shallow"),
    ):
        if os.path.isfile(path) and not os.path.islink(path):
            with open(path, "rb") as file:
                stamp = crc32(file.read(1 << 20), stamp)
    return stamp >> 1 or 1


def clear(repo: Repository) -> None:
    """Delete this clone's cache, whichever release wrote it."""
    try:
        path = _locate(repo, create=False)
        folder, name = os.path.split(path or "")
        names = os.listdir(folder)
    except OSError:
        return
    for other in names:
        if other.endswith(name.partition("-")[2]):
            _discard(os.path.join(folder, other))


def _discard(path: str) -> None:
    for name in (path, path + "-journal"):
        try:
            os.unlink(name)
        except OSError:
            continue  # it is gone already, or the folder is read-only
