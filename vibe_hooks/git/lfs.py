"""Git LFS, which adds its own hooks when it is first used, but only where no file is."""

import os

from vibe_hooks.git.repository import Repository


def is_in_use(repo: Repository) -> bool:
    has_run_here = os.path.isdir(os.path.join(repo.common_dir, "lfs"))
    return bool(has_run_here and repo.config("filter.lfs.clean") and repo.ask("lfs", "version"))


def add_hooks(repo: Repository, folder: str) -> None:
    """Have it try again. It replaces no file but its own."""
    repo.ask("-c", f"core.hooksPath={folder}", "lfs", "update")
