"""`status --short`, which a shell prompt or a status line runs all day.

Its answer is kept until HEAD, the settings or a spiral's records change, so it seldom starts git.
"""

from __future__ import annotations

import os

from vibe_hooks import clock
from vibe_hooks.errors import VibeError
from vibe_hooks.git.repository import Repository
from vibe_hooks.store.derived import derived
from vibe_hooks.store.folders import state_dir

_MOST_NEW_BYTES = 1 << 20  # of the journal, that are searched for news
_NEWS = (b"spiral", b'"mute"', b'"steps"')  # in the kinds of record that bear on the answer


def short_status(folder: str = ".") -> str:
    """One line, or nothing. A prompt is no place for an error, so there is none."""
    try:
        repo = _repository(os.path.realpath(folder))
        if repo is None:
            return ""
        return _kept_or_new(repo, folder)
    except (VibeError, OSError):
        return ""


def _kept_or_new(repo: Repository, folder: str) -> str:
    now, journal = clock.now(), os.path.join(state_dir(repo), "journal.jsonl")
    is_in_use = os.path.isdir(state_dir(repo))
    table = derived(repo, "prompt", _stamp(repo))
    if kept := table.get():
        said, since, expires, read = kept
        if since <= now < expires and not _has_news(journal, read):
            return str(said)
    head_moved = _status(repo.git_dir, "logs/HEAD")[0]
    if not is_in_use and head_moved and head_moved < (now - clock.DAY) * 1e9:
        return ""
    size = _status(journal)[1]
    line, until = _read(Repository.discover(folder), now)
    if line or is_in_use:  # leave nothing behind in a repository that was only visited
        table.put("", (line, now, until, size))
    return line


def _read(repo: Repository, now: float) -> tuple[str, float]:
    """The line, and until when it holds."""
    from vibe_hooks.history.mutes import Mutes
    from vibe_hooks.history.open_spiral import open_spirals
    from vibe_hooks.render.warning import short_line
    from vibe_hooks.settings import read_settings
    from vibe_hooks.store.journal import Journal

    rule = read_settings(repo.root)[0].spiral
    mutes = Mutes(Journal.of(repo), recent=True)
    until = now + 10 * clock.MINUTE
    for spiral in reversed(open_spirals(repo, rule, now)):
        if not mutes.is_muted(spiral):
            end = spiral.last_attempt.time + rule.window_minutes * clock.MINUTE
            if end > now:
                until = min(until, end)
            return short_line(spiral), until
    return "", until


def _repository(folder: str) -> Repository | None:
    """Found as git would find it, and good for its paths alone."""
    if "GIT_DIR" in os.environ:
        return Repository.discover(folder)
    while not os.path.exists(os.path.join(folder, ".git")):
        if os.path.dirname(folder) == folder:
            return None
        folder = os.path.dirname(folder)
    git_dir = os.path.join(folder, ".git")
    if os.name != "nt" and os.stat(git_dir).st_uid != os.getuid():
        return Repository.discover(folder)  # git decides whether it is safe
    if os.path.isfile(git_dir):
        git_dir = os.path.join(folder, _first_line(git_dir).removeprefix("gitdir: "))
    common_dir = os.path.join(git_dir, _first_line(git_dir, "commondir"))
    return Repository(folder, os.path.normpath(git_dir), os.path.normpath(common_dir), {})


def _stamp(repo: Repository) -> list[object]:
    head = _first_line(repo.git_dir, "HEAD")
    return [
        head,
        _first_line(repo.common_dir, head.removeprefix("ref: ")),
        _status(repo.common_dir, "packed-refs"),
        _status(repo.common_dir, "reftable/tables.list"),
        _status(repo.git_dir, "reftable/tables.list"),
        _status(repo.root, ".vibe-check/config.toml"),
        _status(repo.root, "pyproject.toml"),
    ]


def _has_news(journal: str, size: int) -> bool:
    grown = _status(journal)[1] - size
    if grown == 0:
        return False
    if not 0 < grown < _MOST_NEW_BYTES:
        return True
    with open(journal, "rb") as file:
        file.seek(size)
        added = file.read()
    return any(word in added for word in _NEWS)


def _first_line(*parts: str) -> str:
    try:
        with open(os.path.join(*parts), "rb") as file:
            return os.fsdecode(file.readline(4096)).strip()
    except (OSError, ValueError):
        return ""


def _status(*parts: str) -> tuple[int, int]:
    """When the file last changed, in nanoseconds, and its size."""
    try:
        found = os.stat(os.path.join(*parts))
    except OSError:
        return 0, 0
    return found.st_mtime_ns, found.st_size
