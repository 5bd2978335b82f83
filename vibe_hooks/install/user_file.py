"""A text file in the work tree that we edit, keeping its encoding and its line endings."""

import os
import re
from pathlib import Path

from vibe_hooks.disk import inside
from vibe_hooks.errors import InputError, VibeError
from vibe_hooks.inputs.text import MEGABYTE, decode_text, encoding_of, read_bytes


class UserFile:
    """`text` is empty if the file does not exist. Its line endings are as they were saved."""

    def __init__(self, root: str, name: str) -> None:
        self.name = name
        self.path = Path(inside(root, name))
        self.exists = os.path.lexists(self.path)
        content = read_bytes(str(self.path), name, 4 * MEGABYTE) if self.exists else b""
        decode_text(content, name)  # refuses what is not text
        self._mark, self._codec = encoding_of(content)
        self.text = content[len(self._mark) :].decode(self._codec)

    def encoded(self, text: str) -> bytes:
        try:
            return self._mark + text.encode(self._codec)
        except UnicodeEncodeError:
            problem = f"saved as {self._codec}, which cannot hold our text"
            raise InputError(self.name, None, problem, "Save it as UTF-8.") from None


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
