"""A text file in the work tree that we edit, keeping its encoding and its line endings."""

import os
import re
from pathlib import Path

from vibe_hooks.disk import inside
from vibe_hooks.errors import VibeError
from vibe_hooks.git.sparse import hidden_content, not_on_disk
from vibe_hooks.inputs.text import MEGABYTE, SavedText, read_bytes


class UserFile(SavedText):
    """A file of the user's. `text` is empty if it does not exist."""

    def __init__(self, root: str, name: str) -> None:
        self.path = Path(inside(root, name))
        self.exists = os.path.lexists(self.path)
        if not self.exists and hidden_content(root, name) is not None:
            raise not_on_disk(name)
        content = read_bytes(str(self.path), name, 4 * MEGABYTE) if self.exists else b""
        super().__init__(content, name)


def newline_of(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def mentions_us(root: str, name: str) -> bool:
    """A first look, so that a file without us is never judged, nor one outside the work tree."""
    try:
        content = read_bytes(inside(root, name), name, 4 * MEGABYTE)
    except VibeError:
        return False
    return bool(
        re.search(rb"vibe[-_](hooks|spiral|claims|gates|report)", content.replace(b"\0", b""))
    )
