"""Text files in the encodings and line endings that editors really write."""

import os
import stat
import sys

from vibe_hooks.errors import InputError
from vibe_hooks.inputs.remarks import remark

MEGABYTE = 1 << 20
MAX_TEXT_BYTES = 32 * MEGABYTE

# The likeliest first. `utf_16` and `utf_32` need a byte order mark.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "utf_16_le", "utf_16_be"]


def refuse_past(limit: int, size: int, name: str) -> None:
    if size > limit:
        raise InputError(name, None, f"larger than {limit / MEGABYTE:g} MB", "Split or trim it.")


def read_bytes(path: str, name: str | None = None, limit: int = MAX_TEXT_BYTES) -> bytes:
    """A file's content. `name` is what an error calls it."""
    name = name or path
    try:
        status = os.stat(path)
        if not (stat.S_ISREG(status.st_mode) or stat.S_ISFIFO(status.st_mode)):
            raise InputError(name, None, "not a file", "Name a regular file.")
        refuse_past(limit, status.st_size, name)
        with open(path, "rb") as file:
            content = file.read(status.st_size + 1 if status.st_size else limit + 1)
    except OSError as error:
        raise InputError(name, None, str(error.strerror).lower(), "Check the path.") from None
    refuse_past(limit, len(content), name)
    return content


class SavedText:
    """A file's text, with its line endings as they were saved, and the way back to bytes."""

    def __init__(self, content: bytes, name: str) -> None:
        from charset_normalizer import from_bytes

        readings = from_bytes(content, cp_isolation=_ENCODINGS, preemptive_behaviour=False)
        # Not `best()`, which takes some sound UTF-8 for Windows-1252.
        reading = min(readings, key=lambda each: _ENCODINGS.index(each.encoding), default=None)
        self.name = name
        self.text = str(reading or "")
        # Any bytes at all spell something as UTF-16, but no letter or mark of our formats.
        is_noise = self.text and min(self.text) > "\x7f" and b"\0" in content
        if "\0" in self.text:
            line = self.text.count("\n", 0, self.text.index("\0")) + 1
            raise InputError(name, line, "holds binary data", "Save it as UTF-8 text.")
        if reading is None or is_noise:
            problem = "not text, or in a mixed or unknown encoding"
            raise InputError(name, None, problem, "Save it as UTF-8.")
        self._codec = reading.encoding
        if self._codec == "utf_8" and reading.bom:
            self._codec = "utf_8_sig"
        if self._codec != "utf_8" and not reading.bom:
            remark(name, None, f"read as {self._codec}. If letters look wrong, save it as UTF-8.")

    def encoded(self, text: str) -> bytes:
        """`text` in the file's own encoding."""
        try:
            return text.encode(self._codec)
        except UnicodeEncodeError:
            problem = f"saved as {self._codec}, which cannot hold the new text"
            raise InputError(self.name, None, problem, "Save it as UTF-8.") from None


def decode_text(content: bytes, name: str) -> str:
    """The text, with `\\n` for every line ending."""
    return _with_newlines(SavedText(content, name).text)


def decode_in_hook(content: bytes, name: str) -> str:
    """`decode_text` for the commit path, which keeps to the standard library for UTF-8."""
    text = content.decode(errors="replace")
    if "\ufffd" in text or "\0" in text:
        return decode_text(content, name)
    return _with_newlines(text.removeprefix("\ufeff"))


def _with_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: str, name: str | None = None, limit: int = MAX_TEXT_BYTES) -> str:
    return decode_text(read_bytes(path, name, limit), name or path)


def read_stdin(name: str, limit: int = MAX_TEXT_BYTES) -> str:
    content = sys.stdin.buffer.read(limit + 1) if sys.stdin else b""
    refuse_past(limit, len(content), name)
    return decode_text(content, name)
