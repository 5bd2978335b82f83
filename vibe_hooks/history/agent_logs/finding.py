"""Finds logs, and groups each with those of its subagents."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from vibe_hooks.history.agent_logs.reading import DATABASE_START, READERS

#: A session's log, and then those of its subagents.
LogFiles = tuple[Path, ...]

_STARTS = (b"{", b"\xef\xbb\xbf{", DATABASE_START)


def logs_at(path: Path) -> list[LogFiles]:
    """That file, or what may be a log below that folder."""
    if not path.is_dir():
        return [(path,)]
    return _grouped(file for file in _files_below(path) if _may_be_log(file))


def logs_kept(folders: Sequence[str]) -> list[LogFiles]:
    """Those in the clients' own folders. Most have to be opened to tell what they are about."""
    found = []
    for reader in READERS:
        for place in reader.kept_logs(folders):
            if place.is_file():
                found.append(place)
            else:
                found += [file for file in _files_below(place) if reader.is_log_name(file.name)]
    return _grouped(found)


def _files_below(top: Path) -> Iterator[Path]:
    """Through links too, as people move big folders to another disk. A loop is walked once."""
    walked = set()
    for folder, below, names in os.walk(top, followlinks=True):
        real = os.path.realpath(folder)
        if real in walked:
            below.clear()
            continue
        walked.add(real)
        below[:] = sorted(name for name in below if name not in (".git", "node_modules"))
        for name in names:
            path = Path(folder, name)
            if path.is_file() or not path.exists():  # a broken link is then named as unread
                yield path


def _may_be_log(path: Path) -> bool:
    if ".jsonl" in path.suffixes or path.name.endswith((".json.gz", ".json.zst")):
        return True
    try:
        with path.open("rb") as file:
            return file.read(100).lstrip().startswith(_STARTS)
    except OSError:
        return False


def _grouped(paths: Iterable[Path]) -> list[LogFiles]:
    """Claude Code keeps the subagents of `SESSION.jsonl` below `SESSION/subagents/`."""
    each_file_once = {os.path.realpath(path): path for path in sorted(paths, reverse=True)}
    groups: dict[Path, list[Path]] = {path: [] for path in sorted(each_file_once.values())}
    for path in list(groups):
        for folder in path.parents:
            main = Path(f"{folder.parent}.jsonl")
            if folder.name == "subagents" and main in groups:
                groups[main].append(path)
                del groups[path]
                break
    return [(main, *others) for main, others in groups.items()]
