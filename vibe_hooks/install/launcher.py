"""How a committed file starts vibe-hooks without naming a path of this machine.

It puts a folder in the git directory on PATH. Where `install` ran, that holds a script that knows
this copy; in any other clone, the `vibe-hooks` on PATH is found instead.
"""

import shutil
from pathlib import Path

from vibe_hooks.git.repository import Repository
from vibe_hooks.install.scripts import can_start_us, launcher_script, write_script
from vibe_hooks.store.journal import state_dir


def shell_command(arguments: str, git: str = "git rev-parse") -> str:
    return f'PATH="$({git} --git-common-dir)/vibe-hooks/bin:$PATH"; vibe-hooks {arguments}'


def path_of(repo: Repository) -> Path:
    return Path(state_dir(repo), "bin", "vibe-hooks")


def install(repo: Repository) -> list[str]:
    changed = write_script(path_of(repo), launcher_script())
    return [f"Installed {path_of(repo)}."] if changed else []


def refresh(repo: Repository) -> list[str]:
    """Point the launcher, if there is one, at this copy."""
    return install(repo) if path_of(repo).exists() else []


def uninstall(repo: Repository) -> None:
    shutil.rmtree(path_of(repo).parent, ignore_errors=True)


def works(repo: Repository) -> bool:
    """Whether a `shell_command` would find a vibe-hooks that starts."""
    path = path_of(repo)
    return can_start_us(path) if path.exists() else shutil.which("vibe-hooks") is not None
