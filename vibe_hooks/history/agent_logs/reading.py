"""Streams the events of a log in any client's format, and counts what could not be read."""

from __future__ import annotations

import gzip
import io
import sqlite3
import zlib
from codecs import BOM_UTF8
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import BinaryIO, cast

import orjson
import zstandard

from vibe_hooks.adapters.claude.log import ClaudeLog
from vibe_hooks.adapters.codex.log import CodexLog
from vibe_hooks.adapters.copilot.log import CopilotLog
from vibe_hooks.adapters.gemini.log import GeminiLog
from vibe_hooks.adapters.log_format import Logged, LogReader, LogRecord
from vibe_hooks.adapters.opencode.log import OpencodeLog, stored_sessions
from vibe_hooks.inputs.json_object import parse_object

READERS: tuple[type[LogReader], ...] = (ClaudeLog, CodexLog, GeminiLog, OpencodeLog, CopilotLog)
DATABASE_START = b"SQLite format 3\0"
MAX_RECORD_BYTES = 32 << 20
_BUFFER_BYTES = 128 << 10
_MAX_UNKNOWN = 2000  # records at the top of a file before it is taken for no log
_ODD_SHAPE = (AttributeError, LookupError, TypeError, ValueError, OverflowError)
_UNREADABLE = (OSError, EOFError, sqlite3.Error, zlib.error, zstandard.ZstdError)

Records = Iterator[LogRecord | None]


@dataclass
class Log:
    """A file of a client's records. The rest is filled in as it is read."""

    path: Path
    agent: str = ""  # stays empty if it is no log that we know
    records: int = 0
    unread: int = 0  # of the records: cut off, too large or of an unexpected shape
    reader: LogReader | None = None  # of the session that is being read
    problem: str = ""  # why the file could not be read to its end

    def sessions(self) -> Generator[Iterator[Logged]]:
        """The events of each session in the file. Only a database holds several."""
        try:
            with self.path.open("rb", buffering=_BUFFER_BYTES) as file:
                start = file.read(len(DATABASE_START))
                file.seek(0)
                if start == DATABASE_START:
                    yield from map(self._events, stored_sessions(self.path))
                else:
                    yield self._events(_records(_unpacked(file, start)))
        except _UNREADABLE as error:
            self._give_up(error)

    def _events(self, records: Records) -> Iterator[Logged]:
        reader = None
        try:
            for number, record in enumerate(records):
                self.records += 1
                if record is None:
                    self.unread += 1
                elif reader := reader or self._reader_of(record):
                    try:
                        yield from reader.read(record)
                    except _ODD_SHAPE:
                        self.unread += 1
                if not reader and number >= _MAX_UNKNOWN:
                    return
        except _UNREADABLE as error:
            self._give_up(error)

    def _reader_of(self, record: LogRecord) -> LogReader | None:
        for reader in READERS:
            if reader.recognises(record):
                self.agent = reader.agent
                self.reader = reader()
                return self.reader
        return None

    def _give_up(self, error: Exception) -> None:
        self.problem = getattr(error, "strerror", None) or str(error)


def _unpacked(file: BinaryIO, start: bytes) -> BinaryIO:
    """Codex can compress its older logs, and people archive theirs."""
    if start.startswith(zstandard.FRAME_HEADER):
        stream = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True)
        unpacked = io.BufferedReader(cast(io.RawIOBase, stream), _BUFFER_BYTES)
        if not unpacked.peek(1):
            raise EOFError("it is cut off before its first record")
        return unpacked
    if start.startswith(b"\x1f\x8b"):
        return cast(BinaryIO, gzip.GzipFile(fileobj=file))
    return file


def _records(file: BinaryIO) -> Records:
    lines = _lines(file)
    first = next(lines, None)
    if first is None:
        return iter(())
    first = first.removeprefix(BOM_UTF8)
    lines = chain([first], lines)
    if first.strip() == b"{":
        return _slices(lines)
    return map(_parsed, lines)


def _slices(lines: Iterator[bytes]) -> Records:
    """An indented object, once with each of its `messages`, so that it may be huge or cut off."""
    held = bytearray()
    for line in lines:
        is_last = line.strip() == b'"messages": [' and b"," in held  # else the rest comes after
        held += line
        if is_last or len(held) > MAX_RECORD_BYTES:
            break
    else:
        yield _parsed(held)
        return
    head = _parsed(held + b"]}")
    yield head
    if head:
        yield from _messages(head, lines)


def _messages(head: LogRecord, lines: Iterator[bytes]) -> Records:
    held = bytearray()
    closing_brace = b""
    for line in lines:
        if not held and line.strip() != b"{":
            return
        closing_brace = closing_brace or line.rstrip().replace(b"{", b"}")
        if len(held) <= MAX_RECORD_BYTES:
            held += line
        if line.startswith(closing_brace):
            message = _parsed(held.rstrip().removesuffix(b","))
            if message is None:
                yield None
            else:
                yield head | {"messages": [message]}
            held.clear()
    if held:
        yield None


def _lines(file: BinaryIO) -> Iterator[bytes]:
    """Those that are not blank. Of one over the limit, only so much that it cannot be parsed."""
    while line := file.readline(MAX_RECORD_BYTES):
        if len(line) == MAX_RECORD_BYTES:
            while (rest := file.readline(1 << 20)) and not rest.endswith(b"\n"):
                continue
            line = b"{cut"
        if not line.isspace():
            yield line


def _parsed(content: bytes | bytearray) -> LogRecord | None:
    try:
        record = orjson.loads(content)
    except ValueError:
        # Clients cut long outputs in the middle of a character, which only `json` forgives.
        return parse_object(content.decode(errors="replace").encode())
    if not isinstance(record, dict):
        return None
    return record
