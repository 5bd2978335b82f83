"""The derived tables in which the hook keeps what it read from git, so no commit is read twice."""

from __future__ import annotations

import marshal
import os
from zlib import crc32

from vibe_hooks.store.derived import DerivedTable, cache_folder, create_cache_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

    from vibe_hooks.git.repository import Repository
    from vibe_hooks.settings import SpiralSettings

VERSION = 2

# The tables, and how many keys each keeps.
CHANGES = "changes"  # by commit: touched files and hunks, for timelines, stability and baselines
STATES = "states"  # by commit: the spiral detector's state after it
HEADS = "heads"  # the commit that the hook saw last
WARNINGS = "warnings"  # the latest ones given, so that a copy of a commit is not warned of again
MAX_COMMITS = 3000
_SIZES = {CHANGES: MAX_COMMITS, STATES: 48, HEADS: 1, WARNINGS: 100}
_MAX_CHANGES_BYTES = 32 << 10


class Cache:
    """The commit tables. Use it in a `with`; with `create`, it is saved at the end."""

    def __init__(self, repo: Repository, rule: SpiralSettings, *, create: bool = False) -> None:
        self._create = create
        if create:
            self.path = create_cache_folder(repo)
        else:
            self.path = cache_folder(repo)
        stamp = _stamp(repo, rule)
        self._tables = {
            name: DerivedTable(self.path, name, stamp, most) for name, most in _SIZES.items()
        }
        self._pending: dict[str, dict[str, Any]] = {name: {} for name in _SIZES}

    def get(self, table: str, keys: Sequence[str]) -> dict[str, Any]:
        """Those of these keys that it holds, with their values."""
        return self._tables[table].get_many(keys)

    def put(self, table: str, values: Mapping[str, Any]) -> None:
        if not self._create:
            return
        for key, value in values.items():
            content = marshal.dumps(value)
            if table != CHANGES or len(content) <= _MAX_CHANGES_BYTES:
                # A copy, as the detector goes on to change its state.
                self._pending[table][key] = marshal.loads(content)

    @property
    def is_usable(self) -> bool:
        return self.path is not None and os.access(self.path, os.W_OK)

    def __enter__(self) -> Cache:
        return self

    def __exit__(self, *_exception: object) -> None:
        for name, values in self._pending.items():
            self._tables[name].put_many(values)


def _stamp(repo: Repository, rule: SpiralSettings) -> object:
    """All that the content depends on, other than history."""
    files = 0
    for path in (
        os.path.join(repo.root, ".mailmap"),
        os.path.join(repo.root, ".gitattributes"),
        os.path.join(repo.common_dir, "info", "attributes"),
        os.path.join(repo.common_dir, "shallow"),
    ):
        if os.path.isfile(path) and not os.path.islink(path) and os.access(path, os.R_OK):
            with open(path, "rb") as file:
                files = crc32(file.read(1 << 20), files)
    settings = (rule.attempts, rule.window_minutes, rule.min_share, rule.include, rule.exclude)
    return VERSION, settings, files
