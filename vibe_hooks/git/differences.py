"""How the work tree differs from HEAD. Agents' hooks use this module, so its imports are light."""

from __future__ import annotations

import os

from vibe_hooks.git.repository import decode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.git.repository import Repository

_STATUS = (
    *("status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames"),
    *("--untracked-files=all", "--ignore-submodules=all"),
)
_FIELDS_BEFORE_PATH = {"1": 8, "u": 10}


class Differences:
    """One `git status`. `head` is empty before the first commit."""

    def __init__(self, repo: Repository) -> None:
        self.head = ""
        self.tracked: list[str] = []
        self.untracked: list[str] = []  # but not ignored
        for row in decode(repo.run(*_STATUS)).split("\0"):
            if row.startswith("# branch.oid ") and "(" not in row:
                self.head = row.rpartition(" ")[2]
            elif row.startswith("? ") and not row.endswith("/"):  # a folder is another repository
                self.untracked.append(row[2:])
            elif row[:1] in _FIELDS_BEFORE_PATH:
                self.tracked.append(row.split(" ", _FIELDS_BEFORE_PATH[row[0]])[-1])


def paths_between(repo: Repository, old: str, new: str) -> list[str]:
    """The files in which two commits differ; none if one of them is gone."""
    listing = repo.ask("diff-tree", "-r", "--name-only", "-z", old, new)
    return (listing or "").split("\0")[:-1]


def matching_ignore_rules(repo: Repository, paths: list[str]) -> set[str]:
    """Those that an ignore rule names, tracked or not, as the index is slow to read.

    If git cannot tell, all of them.
    """
    asked = b"".join(os.fsencode(f"./{path}") + b"\0" for path in paths)
    process = repo.start("check-ignore", "--no-index", "-z", "--stdin", stdin=asked)
    found = decode(process.stdout.read()).split("\0")[:-1]
    if process.close() > 1:
        return set(paths)
    return {path.removeprefix("./") for path in found}
