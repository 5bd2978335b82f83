"""The folders that hold our state. Only their owner can read them."""

from __future__ import annotations

import os

from vibe_hooks.disk import OWN_FOLDER, make_private

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.git.repository import Repository


def state_dir(repo: Repository) -> str:
    """In git's common directory, so that work trees share it and `git clean` spares it."""
    folder = os.path.join(repo.common_dir, OWN_FOLDER)
    make_private(folder)
    return folder


def home_folder() -> str | None:
    """None without HOME: whoever unset it does not want the account's own looked up."""
    variable = "HOME"
    if os.name == "nt":
        variable = "USERPROFILE"
    home = os.environ.get(variable, "")
    if not os.path.isabs(home):
        return None
    folder = os.path.join(home, ".vibe-check", OWN_FOLDER)
    make_private(folder)
    return folder
