"""Text files in the encodings and line endings that editors really write."""

import os
import stat

from vibe_hooks.errors import InputError

MEGABYTE = 1 << 20
MAX_TEXT_BYTES = 32 * MEGABYTE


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


def encoding_of(content: bytes) -> tuple[bytes, str]:
    """The byte order mark, if any, and the codec of what follows it."""
    marks = {
        b"\xef\xbb\xbf": "utf-8",
        b"\xff\xfe\0\0": "utf-32-le",
        b"\0\0\xfe\xff": "utf-32-be",
        b"\xff\xfe": "utf-16-le",
        b"\xfe\xff": "utf-16-be",
    }
    for mark, codec in marks.items():
        if content.startswith(mark):
            return mark, codec
    head = content[:200]
    if head[1::2].count(0) * 3 > len(head):
        return b"", "utf-16-le"
    if head[0::2].count(0) * 3 > len(head):
        return b"", "utf-16-be"
    try:
        content.decode("utf-8")
    except UnicodeDecodeError:
        return b"", "cp1252"
    return b"", "utf-8"


def decode_text(content: bytes, name: str) -> str:
    """The text, with `\\n` for every line ending."""
    mark, codec = encoding_of(content)
    try:
        text = content[len(mark) :].decode(codec)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(name, line, "not readable as text", "Save it as UTF-8.") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(name, line, "holds binary data", "Save it as UTF-8 text.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: str, name: str | None = None, limit: int = MAX_TEXT_BYTES) -> str:
    return decode_text(read_bytes(path, name, limit), name or path)
