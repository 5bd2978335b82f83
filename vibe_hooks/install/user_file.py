"""A text file in the work tree that we edit, keeping its encoding and its line endings."""

import os
import re
from pathlib import Path, PurePosixPath

from vibe_hooks.disk import inside, real_path
from vibe_hooks.errors import VibeError
from vibe_hooks.git.hook_setup import tracked_links
from vibe_hooks.git.repository import Repository
from vibe_hooks.git.sparse import hidden_content, not_on_disk
from vibe_hooks.inputs.text import MEGABYTE, SavedText, read_bytes, searchable_text

_MAX_BYTES = 4 * MEGABYTE


class UserFile(SavedText):
    """A file of the user's. `text` is empty if it does not exist, and `path` is behind any link."""

    def __init__(self, root: str, name: str) -> None:
        self.path = locate(root, name)
        self.is_link = os.path.islink(os.path.join(root, name))
        content = b""
        if os.path.lexists(self.path):
            content = read_bytes(str(self.path), name, _MAX_BYTES)
        elif hidden_content(root, name) is not None:
            raise not_on_disk(name)
        super().__init__(content, name)


def locate(root: str, name: str) -> Path:
    """The real path. It is outside the work tree only behind a link that the user made."""
    steps = _steps_to(name)
    for folder in steps[:-1]:
        if os.path.isfile(os.path.join(root, folder)):
            raise VibeError(f"{folder} is a file, but {name} needs a folder there. Move it away.")
    try:
        return Path(inside(root, name))
    except VibeError:
        path = Path(real_path(os.path.join(root, name)))
        if ".git" in map(str.lower, path.parts) or not _has_own_links(root, steps):
            raise
        return path


def _steps_to(name: str) -> list[str]:
    """`a` and `a/b` for `a/b`."""
    parts = PurePosixPath(name).parts
    return ["/".join(parts[:count]) for count in range(1, len(parts) + 1)]


def _has_own_links(root: str, steps: list[str]) -> bool:
    """A link that came with a clone could lead to any file of the user's. Nor may one dangle."""
    for step in steps:
        if os.path.islink(Path(root, step)) and not os.path.exists(Path(root, step)):
            return False
    tracked = {link.lower() for link in tracked_links(Repository.at(root), steps[0])}
    return tracked.isdisjoint(step.lower() for step in steps)


def newline_of(text: str) -> str:
    if "\r\n" in text:
        return "\r\n"
    return "\n"


def mentions_us(root: str, name: str) -> bool:
    """A first look, so that a file without us is never judged, nor one that we may not edit."""
    try:
        content = read_bytes(str(locate(root, name)), name, _MAX_BYTES)
    except VibeError:
        return False
    return bool(re.search("vibe[-_](hooks|spiral|claims|gates|report)", searchable_text(content)))
