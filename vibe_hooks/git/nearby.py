"""Finds an ordinary repository without starting git, for hooks that run at every tool call."""

from __future__ import annotations

import os

from vibe_hooks.git.process import environment
from vibe_hooks.git.repository import Repository

_STEERING = ("GIT_DIR", "GIT_WORK_TREE", "GIT_CEILING_DIRECTORIES")


def repository_around(folder: str) -> Repository:
    """As `Repository.discover`. `folder` is a real path."""
    top = folder
    while not os.path.lexists(os.path.join(top, ".git")) and top != os.path.dirname(top):
        top = os.path.dirname(top)
    git_dir = os.path.join(top, ".git")
    if ".git" in folder.split(os.sep) or not os.path.isdir(folder) or not _is_ordinary(git_dir):
        return Repository.discover(folder)
    return Repository(top, git_dir, git_dir, environment(in_hook=False))


def _is_ordinary(git_dir: str) -> bool:
    """Whether it is the user's own, we have worked in it, and nothing moves its work tree."""
    if os.name != "posix" or any(name in os.environ for name in _STEERING):
        return False
    try:
        owners = {os.stat(path).st_uid for path in (git_dir, os.path.join(git_dir, "vibe-hooks"))}
        with open(os.path.join(git_dir, "config"), "rb") as file:
            config = file.read().lower()
    except OSError:
        return False
    if os.path.islink(git_dir) or owners != {os.geteuid()}:
        return False
    return b"worktree" not in config and b"bare = false" in config
