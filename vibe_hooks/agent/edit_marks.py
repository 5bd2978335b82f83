"""Small marks on disk that tell one hook what another has seen, without loading its memory."""

from __future__ import annotations

import os
import time
from zlib import crc32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.git.repository import Repository
    from vibe_hooks.history.checkpoint_recorder import Stamp
    from vibe_hooks.signals.events import AgentEvent
    from vibe_hooks.store.derived import DerivedTable

# Its time is that until which some session follows a failure.
_FOLLOWING = os.path.join("vibe-hooks", "following")
_MAX_EDITS = 256


def mark_following(repo: Repository, seconds: float) -> None:
    from vibe_hooks.disk import make_folders

    path = os.path.join(repo.git_dir, _FOLLOWING)
    make_folders(os.path.dirname(path))
    os.close(os.open(path, os.O_WRONLY | os.O_CREAT, 0o600))
    until = time.time() + seconds
    os.utime(path, (until, until))


def has_followed(repo: Repository) -> bool:
    """Whether any failure was ever followed in this work tree."""
    return os.path.exists(os.path.join(repo.git_dir, _FOLLOWING))


def is_following(folder: str) -> bool:
    """Whether a failure may be followed in the work tree around `folder`. It starts no git."""
    try:
        folder = os.path.abspath(folder)
        while not os.path.lexists(os.path.join(folder, ".git")):
            if folder == os.path.dirname(folder):
                return False
            folder = os.path.dirname(folder)
        git_dir = os.path.join(folder, ".git")
        if os.path.isfile(git_dir):
            with open(git_dir, "rb") as file:
                link = os.fsdecode(file.read(5000).removeprefix(b"gitdir: ").strip())
            git_dir = os.path.join(folder, link)
        return os.stat(os.path.join(git_dir, _FOLLOWING)).st_mtime > time.time()
    except (OSError, ValueError):
        return False


def session_folder(repo: Repository, session: str) -> str:
    """Where a session's hooks keep what they remember."""
    from vibe_hooks.store.folders import state_dir

    return os.path.join(state_dir(repo), "agent", _file_name(session, repo.work_tree_name))


def _file_name(*parts: str) -> str:
    return f"{crc32(ascii(parts).encode()):08x}"


def _start_file(repo: Repository, event: AgentEvent) -> str:
    return os.path.join(session_folder(repo, event.session), _file_name(event.subagent))


def mark_start(repo: Repository, event: AgentEvent) -> None:
    """Note that a command starts, by the clock that dates the files which it changes."""
    try:
        os.close(os.open(_start_file(repo, event), os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600))
    except FileNotFoundError:
        return  # it is another session that follows a failure


def take_start(repo: Repository, event: AgentEvent) -> float | None:
    """When the command started, if that was noted."""
    path = _start_file(repo, event)
    try:
        started = os.stat(path).st_mtime
        os.unlink(path)
    except FileNotFoundError:
        return None
    return started


def mark_edits(repo: Repository, session: str, paths: list[str]) -> None:
    """Say that this session's tool has just changed these files."""
    marks = {}
    for path in paths:
        try:
            found = os.lstat(os.path.join(repo.root, path))
        except (OSError, ValueError):
            marks[path] = session, 0
        else:
            marks[path] = session, max(found.st_mtime_ns, found.st_ctime_ns)
    _edits(repo).put_many(marks)


def edited_by_others(repo: Repository, session: str, stamps: dict[str, Stamp]) -> set[str]:
    """Those of these files that are as another session left them."""
    found = set()
    for path, (editor, changed_at) in _edits(repo).get_many(stamps).items():
        if editor != session and changed_at == sum(stamps[path][:1]):
            found.add(path)
    return found


def _edits(repo: Repository) -> DerivedTable:
    from vibe_hooks.store.derived import DerivedTable
    from vibe_hooks.store.folders import state_dir

    name = _file_name(repo.work_tree_name)
    return DerivedTable(os.path.join(state_dir(repo), "agent-edits"), name, most=_MAX_EDITS)
