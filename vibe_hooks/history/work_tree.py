"""Lets one `rewind` or `compare` at a time change a work tree, and repairs it after a kill."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from vibe_hooks.errors import VibeError
from vibe_hooks.git.repository import Repository
from vibe_hooks.git.versions import operation_under_way, unmerged_paths
from vibe_hooks.installation import PACKAGE_DIR, own_command
from vibe_hooks.store.kept_files import UNFINISHED, KeptFiles
from vibe_hooks.store.lock import TracelessLock
from vibe_hooks.text import listed, printable

REWIND, COMPARE = "rewind", "compare"

_PATIENCE = 2.0  # seconds; enough for the guard of a killed `compare` to finish


@contextmanager
def holding(repo: Repository, patience: float = _PATIENCE) -> Iterator[list[str]]:
    """Yield what there is to tell of a command that was cut short, whose files are back now."""
    lock = TracelessLock(os.path.join(repo.git_dir, "vibe-hooks-rewind.lock"), patience)
    try:
        lock.__enter__()
    except VibeError:
        raise VibeError("`compare` or `rewind` is running here. Wait for it to end.") from None
    try:
        yield _put_back(repo)
    finally:
        lock.__exit__()


def repair(repo: Repository) -> list[str]:
    """For a command that only reads: put back what a killed command left, and say so."""
    files = KeptFiles.of(repo)
    unfinished = [kept for kept in files.sets() if kept.details.get(UNFINISHED)]
    said = []
    for kept in unfinished:
        if kept.action not in (REWIND, COMPARE):
            said.append(
                f"`{kept.action}` is running or was cut short. If it has ended, put your files "
                f"back: {own_command()} restore {kept.id}"
            )
    if len(said) < len(unfinished):
        try:
            with holding(repo) as repaired:
                said += repaired
        except VibeError as error:
            said.append(str(error))
    return said


def _put_back(repo: Repository) -> list[str]:
    files, said = KeptFiles.of(repo), []
    for kept in reversed(files.sets()):
        if kept.action not in (REWIND, COMPARE) or not kept.details.get(UNFINISHED):
            continue
        if moved := files.give_back(kept):
            said.append(
                f"`{kept.action}` was cut short, and {printable(listed(moved))} changed since. "
                f"To bring back what you had before it: {own_command()} restore {kept.id}"
            )
        else:
            said.append(f"`{kept.action}` was cut short. Your files are back as they were.")
    return said


def refuse_mid_operation(repo: Repository) -> None:
    """The work tree then holds other people's changes that no commit has yet."""
    if operation := operation_under_way(repo):
        raise VibeError(
            f"a `git {operation}` is under way, so nothing was changed. Finish it with "
            f"`git {operation} --continue`, or give it up with `git {operation} --abort`."
        )
    if paths := unmerged_paths(repo):
        names = printable(listed(paths))
        raise VibeError(f"there are conflicts in {names}, so nothing was changed. Resolve them.")


@contextmanager
def guarded(repo: Repository) -> Iterator[None]:
    """Meanwhile a second process waits, to put the files back if this one is killed."""
    boot = (
        "import sys; sys.path.append(sys.argv[1]); "
        "from vibe_hooks.history.work_tree import guard; guard(sys.argv[2])"
    )
    guard_process = subprocess.Popen(
        [sys.executable, "-I", "-c", boot, os.path.dirname(PACKAGE_DIR), repo.root],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,  # out of reach of Ctrl-C, and of a kill of our process group
    )
    yield  # after an exception it is left to do its work, as the files may not all be back
    guard_process.kill()
    guard_process.communicate()


def guard(root: str) -> None:
    """The second process. Its input ends when the first one dies."""
    repo = Repository.at(root)
    sys.stdin.buffer.read()
    with holding(repo):
        return
