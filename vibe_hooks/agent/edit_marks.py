"""What the sessions in one work tree leave for each other's hooks to find."""

from __future__ import annotations

import os
import time
from zlib import crc32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.git.repository import Repository
    from vibe_hooks.history.checkpoint_recorder import Stamp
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

    name = f"{crc32(os.fsencode(repo.work_tree_name)):08x}"
    return DerivedTable(os.path.join(state_dir(repo), "agent-edits"), name, most=_MAX_EDITS)
