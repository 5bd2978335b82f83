"""What the clients' logs have in common, and what each `log.py` gives."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, ClassVar

from vibe_hooks.signals.events import PROMPT, AgentEvent

LogRecord = dict[str, Any]


class Logged:
    """A moment of a session, with the client's id for it, which holds wherever a log repeats it.

    It is an `event` for the detector, or else only a cost: a tool call, or a response's tokens.
    """

    __slots__ = ("event", "id", "steps", "subagent", "time", "tokens")

    def __init__(self, id: str, time: float, subagent: str) -> None:
        self.id, self.time, self.subagent = id, time, subagent
        self.event: AgentEvent | None = None
        self.steps = self.tokens = 0


class LogReader:
    """Turns one session's records into events, in the order in which the hooks got them.

    A record of an unexpected shape may raise what indexing it raises; it then counts as unread.
    """

    agent: ClassVar[str]
    names_its_folder: ClassVar[bool] = True  # if not, `kept_logs` must tell what a log is about

    def __init__(self) -> None:
        self.session = ""
        self.cwd = ""
        self.subagent = ""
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

    def event(self, kind: str) -> AgentEvent:
        return AgentEvent(kind, self.session, time=self.time, cwd=self.cwd, subagent=self.subagent)

    def logged(self, id: object, event: AgentEvent) -> Logged:
        logged = Logged(f"{event.kind} {id or self.time}", self.time, self.subagent)
        logged.event = event
        return logged

    def prompt(self, id: object, text: str) -> Iterator[Logged]:
        """A subagent's prompt is the main agent's, and some clients hand our own reply back."""
        if text and not self.subagent and not text.startswith("vibe-hooks:"):
            event = self.event(PROMPT)
            event.text = text
            yield self.logged(id, event)

    def step(self, id: object) -> Logged:
        logged = Logged(f"step {id}", self.time, self.subagent)
        logged.steps = 1
        return logged

    def usage(self, id: object, tokens: int) -> Logged:
        logged = Logged(f"usage {id or self.time}", self.time, self.subagent)
        logged.tokens = tokens
        return logged

    def set_time(self, stamp: object) -> None:
        """From ISO 8601, or milliseconds since the epoch. Without either, the last time holds."""
        if isinstance(stamp, str):
            self.time = datetime.fromisoformat(stamp).timestamp()
        elif isinstance(stamp, int | float):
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
    return int(sum(filter(None, map(counts.get, names))))
