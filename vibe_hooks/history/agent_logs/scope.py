"""Which sessions are about a repository, also where their folder was since removed or moved."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from pathlib import Path

from vibe_hooks.adapters.log_format import LogReader
from vibe_hooks.disk import is_below, usable
from vibe_hooks.git.hook_setup import work_trees
from vibe_hooks.git.identity import own_branches, remote_urls
from vibe_hooks.git.repository import Repository

_COMMIT_ID = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")


@dataclass(frozen=True)
class LogScope:
    """A repository's work trees, and what else a log may know it by. With none, any session."""

    folders: tuple[str, ...] = ()
    remotes: tuple[str, ...] = ()
    branches: tuple[str, ...] = ()  # but for those that every repository has

    @classmethod
    def of(cls, repo: Repository) -> LogScope:
        folders = tuple(str(folder) for folder in work_trees(repo))
        remotes = tuple(sorted(_address(url) for url in remote_urls(repo)))
        return cls(folders, remotes, tuple(own_branches(repo)))

    @property
    def stamp(self) -> object:
        """What a kept verdict depends on. A branch is left out, as it is gone after its merge."""
        return self.folders[:1], self.remotes

    def top_of(self, reader: LogReader) -> str | None:
        """The work tree that a session began in, as its log spells it; None if it is not ours."""
        cwd = usable(reader.cwd)
        if not self.folders:
            return cwd
        if not reader.names_its_folder:
            return cwd or self.folders[0]
        if not os.path.isabs(cwd):
            return None
        real = os.path.realpath(cwd)
        around = [folder for folder in self.folders if is_below(real, folder)]
        if around:
            top = max(around, key=len)
            return cwd.removesuffix(real[len(top) :])
        if not os.path.isdir(cwd) and self._is_named_by(reader):
            return cwd
        return None

    def may_have_been_ours(self, reader: LogReader) -> bool:
        """Its folder is gone and had a name like ours, and the log does not say whose it was."""
        cwd = usable(reader.cwd)
        if not self.folders or reader.remote or reader.commit or os.path.isdir(cwd):
            return False
        return self._has_our_name(cwd)

    def _is_named_by(self, reader: LogReader) -> bool:
        if reader.remote and _address(reader.remote) in self.remotes:
            return True
        if _COMMIT_ID.fullmatch(reader.commit):
            return Repository.at(self.folders[0]).commit_id(reader.commit) is not None
        if reader.remote:
            return False
        return reader.branch in self.branches and self._has_our_name(reader.cwd)

    def _has_our_name(self, path: str) -> bool:
        """As in `app`, `app-fix-login` or `app.worktrees/login`."""
        names = "|".join(re.escape(os.path.basename(folder)) for folder in self.folders)
        return any(re.match(rf"(?:{names})(?:$|[-_.])", part) for part in Path(path).parts)


def _address(url: str) -> str:
    """`host/team/app`, the same over SSH and HTTPS, and without a password."""
    rest = url.rpartition("://")[2].rpartition("@")[2]
    return rest.replace(":", "/").rstrip("/").removesuffix(".git").lower()
