"""Finds logs, and groups each with those of its subagents."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from vibe_hooks.history.agent_logs.reading import READERS

#: A session's log, and then those of its subagents.
LogFiles = tuple[Path, ...]

_STARTS = (b"{", b"\xef\xbb\xbf{", b"SQLite format 3\0")


def logs_at(path: Path) -> list[LogFiles]:
    """That file, or what may be a log below that folder."""
    return _grouped(filter(_may_be_log, _walk(path)) if path.is_dir() else [path])


def logs_kept(folders: Sequence[str]) -> list[LogFiles]:
    """Those in the clients' own folders. Most have to be opened to tell what they are about."""
    paths = (path for reader in READERS for path in reader.kept_logs(folders))
    return _grouped(filter(os.path.isfile, paths))


def _walk(top: Path) -> Iterator[Path]:
    for folder, below, names in os.walk(top):
        below[:] = [name for name in below if name not in (".git", "node_modules")]
        yield from filter(os.path.isfile, (Path(folder, name) for name in names))


def _may_be_log(path: Path) -> bool:
    if path.suffix == ".jsonl":
        return True
    try:
        with path.open("rb") as file:
            return file.read(100).lstrip().startswith(_STARTS)
    except OSError:
        return False


def _grouped(paths: Iterable[Path]) -> list[LogFiles]:
    """Claude Code keeps the subagents of `SESSION.jsonl` below `SESSION/subagents/`."""
    groups: dict[Path, list[Path]] = {path: [] for path in sorted(paths)}
    for path in [each for each in groups if "subagents" in each.parts]:
        mains = (Path(f"{each.parent}.jsonl") for each in path.parents if each.name == "subagents")
        if main := next((each for each in mains if each in groups), None):
            groups[main].append(path)
            del groups[path]
    return [(main, *others) for main, others in groups.items()]
