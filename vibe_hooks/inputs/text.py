"""Text files in the encodings and line endings that editors really write."""

import os
import stat
import sys

from vibe_hooks.errors import InputError, TooLargeError
from vibe_hooks.inputs.remarks import remark

TYPE_CHECKING = False
if TYPE_CHECKING:
    from bs4.dammit import UnicodeDammit

MEGABYTE = 1 << 20
MAX_TEXT_BYTES = 32 * MEGABYTE

# What a file without a byte order mark is tried as, in this order.
_WITHOUT_MARK = ("utf-8", "windows-1252")


def refuse_past(limit: int, size: int, name: str) -> None:
    if size > limit:
        raise TooLargeError(name, None, f"larger than {limit / MEGABYTE:g} MB", "Split or trim it.")


def read_bytes(path: str, name: str | None = None, limit: int = MAX_TEXT_BYTES) -> bytes:
    """A file's content. `name` is what an error calls it."""
    name = name or path
    try:
        status = os.stat(path)
        if not (stat.S_ISREG(status.st_mode) or stat.S_ISFIFO(status.st_mode)):
            raise InputError(name, None, "not a file", "Name a regular file.")
        refuse_past(limit, status.st_size, name)
        size = status.st_size or limit  # a pipe has none
        with open(path, "rb") as file:
            content = file.read(size + 1)
    except OSError as error:
        raise InputError(name, None, str(error.strerror).lower(), "Check the path.") from None
    refuse_past(limit, len(content), name)
    return content


class SavedText:
    """A file's text, with its line endings as they were saved, and the way back to bytes."""

    def __init__(self, content: bytes, name: str) -> None:
        if content in (b"\xff\xfe", b"\xfe\xff"):  # an empty file, as PowerShell writes it
            content = b""
        reading = _decoded(content)
        self.name = name
        self.text = reading.unicode_markup or ""
        self._encoding = reading.original_encoding or "utf-8"
        self._byte_order_mark = content[: len(content) - len(reading.markup)]
        if reading.detector.sniffed_encoding:
            is_guess = self._encoding != reading.detector.sniffed_encoding
        else:
            is_guess = self._encoding not in _WITHOUT_MARK
        if "\0" in self.text:
            line = self.text.count("\n", 0, self.text.index("\0")) + 1
            problem = "holds binary data, or is UTF-16 without a byte order mark"
            raise InputError(name, line, problem, "Save it as UTF-8 text.")
        if self.text and (is_guess or reading.contains_replacement_characters):
            problem = "not text, or in a mixed or unknown encoding"
            raise InputError(name, None, problem, "Save it as UTF-8.")
        if self._encoding == "windows-1252":
            remark(name, None, "read as Windows-1252. If letters look wrong, save it as UTF-8.")

    def encoded(self, text: str) -> bytes:
        """`text` in the file's own encoding."""
        try:
            return self._byte_order_mark + text.encode(self._encoding)
        except UnicodeEncodeError:
            problem = f"saved as {self._encoding}, which cannot hold the new text"
            raise InputError(self.name, None, problem, "Save it as UTF-8.") from None


def _decoded(content: bytes) -> "UnicodeDammit":
    import logging

    from bs4.dammit import UnicodeDammit

    logging.getLogger("bs4.dammit").disabled = True  # it warns even of an empty file
    return UnicodeDammit(content, user_encodings=list(_WITHOUT_MARK))


def decode_text(content: bytes, name: str) -> str:
    """The text, with `\\n` for every line ending."""
    return _with_newlines(SavedText(content, name).text)


def decode_in_hook(content: bytes, name: str) -> str:
    """`decode_text` for hooks, which load no library for a file in UTF-8."""
    text = content.decode(errors="replace").removeprefix("\ufeff")
    if "\ufffd" in text or "\0" in text:
        return decode_text(content, name)
    return _with_newlines(text)


def searchable_text(content: bytes) -> str:
    """The text of a file that is only searched, such as a log. Nothing is refused."""
    text = content.decode(errors="replace").removeprefix("\ufeff")
    if "\ufffd" in text:  # hooks load no library for a file in UTF-8
        text = _decoded(content).unicode_markup or ""
    return _with_newlines(text)


def _with_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: str, name: str | None = None, limit: int = MAX_TEXT_BYTES) -> str:
    return decode_text(read_bytes(path, name, limit), name or path)


def read_stdin(name: str, limit: int = MAX_TEXT_BYTES) -> str:
    if sys.stdin is None:
        return ""
    content = sys.stdin.buffer.read(limit + 1)
    refuse_past(limit, len(content), name)
    return decode_text(content, name)
