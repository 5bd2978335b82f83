"""How a committed file starts vibe-hooks without naming a path of this machine.

Where `install` ran, the git directory holds a script that knows this copy. In any other clone the
`vibe-hooks` on PATH is used, and without one, nothing happens.
"""

import shutil
from pathlib import Path

from vibe_hooks.disk import make_folders
from vibe_hooks.git.repository import Repository
from vibe_hooks.install.scripts import can_start_us, starter_script, write_script
from vibe_hooks.store.folders import state_dir


def shell_command(arguments: str, otherwise: str = "exit 0") -> str:
    return (
        'at=$(git rev-parse --git-common-dir)/vibe-hooks/bin/; test -d "$at" || at=; '
        f'command -v "$at"vibe-hooks >/dev/null || {otherwise}; "$at"vibe-hooks {arguments}'
    )


def path_of(repo: Repository) -> Path:
    return Path(state_dir(repo), "bin", "vibe-hooks")


def install(repo: Repository) -> list[str]:
    make_folders(str(path_of(repo).parent))
    if write_script(path_of(repo), starter_script("launcher.sh")):
        return [f"Installed {path_of(repo)}."]
    return []


def refresh(repo: Repository) -> list[str]:
    """Point the launcher, if there is one, at this copy."""
    if not path_of(repo).exists():
        return []
    return install(repo)


def uninstall(repo: Repository) -> None:
    shutil.rmtree(path_of(repo).parent, ignore_errors=True)


def works(repo: Repository) -> bool:
    """Whether a committed file would find a vibe-hooks that starts."""
    if path_of(repo).exists():
        return can_start_us(path_of(repo))
    return shutil.which("vibe-hooks") is not None
