"""What the clients' logs have in common, and what each `log.py` gives."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from vibe_hooks.agent.events import AgentEvent

LogRecord = dict[str, Any]


class Logged(NamedTuple):
    """An event, and the client's id for it, which stays the same wherever a log repeats it."""

    id: str
    event: AgentEvent


class LogReader:
    """Turns one session's records into events, in the order in which the hooks got them.

    Every tool call gives an `INTENT`, with no detail. A record of an unexpected shape may raise
    what indexing it raises; it then counts as unread.
    """

    agent: ClassVar[str]

    def __init__(self) -> None:
        self.session = ""
        self.cwd = ""
        self.time = 0.0

    @staticmethod
    def recognises(record: LogRecord) -> bool:
        """Whether only this client writes such a record."""
        raise NotImplementedError

    @staticmethod
    def kept_logs(folders: Sequence[str]) -> Iterable[Path]:
        """The client's logs on this machine that may be about these work trees."""
        raise NotImplementedError

    def read(self, record: LogRecord) -> Iterator[Logged]:
        raise NotImplementedError

    def event(self, kind: str, *, text: str = "", tokens: int = 0) -> AgentEvent:
        return AgentEvent(
            kind, self.session, time=self.time, cwd=self.cwd, text=text, tokens=tokens
        )

    def set_time(self, stamp: object) -> None:
        """From ISO 8601, or milliseconds since the epoch. Without either, the last time holds."""
        if isinstance(stamp, str):
            self.time = datetime.fromisoformat(stamp).timestamp()
        elif isinstance(stamp, int):
            self.time = stamp / 1000


def client_folder(variable: str, default: str) -> Path:
    """The folder that the variable names, or else `default` in the user's home."""
    return Path(os.environ.get(variable) or Path.home() / default)


def text_of(content: object) -> str:
    """A message's content, which is a text or a list of blocks that may hold one."""
    if isinstance(content, list):
        texts = (block.get("text") for block in content if isinstance(block, dict))
        return "\n".join(text for text in texts if isinstance(text, str))
    return content if isinstance(content, str) else ""


def total(counts: LogRecord, *names: str) -> int:
    return sum(int(counts.get(name) or 0) for name in names)
