"""One writer at a time, so that two agents neither take the same id nor undo each other's edit."""

import os
from contextlib import AbstractContextManager, nullcontext

from vibe_hooks.research.project import work_tree_at
from vibe_hooks.store.folders import home_folder, state_dir
from vibe_hooks.store.lock import FileLock


def research_lock(folder: str = ".") -> AbstractContextManager[None]:
    """For the research files around `folder`. Take it before reading what decides a write."""
    repo = work_tree_at(folder)[0].repo
    home: str | None
    if repo:
        home = state_dir(repo)
    else:
        home = home_folder()
    if home:
        return FileLock(os.path.join(home, "claims.lock"))
    return nullcontext()
