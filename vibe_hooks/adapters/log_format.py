"""What the clients' logs have in common, and what each `log.py` gives."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, ClassVar

from vibe_hooks.adapters.payloads import text_in
from vibe_hooks.disk import usable
from vibe_hooks.signals.events import EDIT, PROMPT, AgentEvent, Replacement

LogRecord = dict[str, Any]

_WRITES = re.compile(r"(?i)(?:^|[_-])(?:write|edit|replace|insert|create|rename|patch)(?:$|[_-])")
_FILE_ARGUMENTS = ("relative_path", "file_path", "filePath", "pathInProject", "path")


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
        # What the log says of its repository, if anything:
        self.remote = ""
        self.commit = ""
        self.branch = ""
        self._tokens_by_reply: dict[object, int] = {}

    @staticmethod
    def recognises(record: LogRecord) -> bool:
        """Whether only this client writes such a record."""
        raise NotImplementedError

    @staticmethod
    def kept_logs(folders: Sequence[str]) -> Iterable[Path]:
        """The files and folders that may hold the client's logs about these work trees."""
        raise NotImplementedError

    @staticmethod
    def is_log_name(name: str) -> bool:
        """Whether a file in one of those folders is a log, compressed or not."""
        return ".jsonl" in name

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
        """A reply is logged again as it streams. Its last count is the one that is billed."""
        reply = id or self.time
        counted = self._tokens_by_reply.get(reply, 0)
        self._tokens_by_reply[reply] = max(tokens, counted)
        logged = Logged(f"usage {reply} {tokens}", self.time, self.subagent)
        logged.tokens = max(0, tokens - counted)
        return logged

    def set_time(self, stamp: object) -> None:
        """From ISO 8601, or milliseconds since the epoch. Without either, the last time holds."""
        if isinstance(stamp, str):
            self.time = datetime.fromisoformat(stamp).timestamp()
        elif isinstance(stamp, int | float):
            self.time = stamp / 1000


def client_folders(variable: str, *defaults: str) -> list[Path]:
    """The folders that the variable names, and those in the user's home that match `defaults`.

    The defaults count either way, as the variable is often set for one profile or shell only.
    """
    value = os.environ.get(variable, "")
    named = [Path(name).expanduser() for name in (value, *value.split(",")) if name.strip()]
    usual = [folder for pattern in defaults for folder in Path.home().glob(pattern)]
    return list(dict.fromkeys(named + usual))


def is_server_edit(event: AgentEvent, tool: str, arguments: object) -> bool:
    """Make the event an edit if a tool that we do not know, such as an MCP server's, wrote a file.

    A log has no work tree to look at, so the tool's name and its file argument must tell.
    """
    path = usable(text_in(arguments, *_FILE_ARGUMENTS))
    if not path or not _WRITES.search(tool):
        return False
    event.kind = EDIT
    event.edits = [Replacement(path, None, "")]
    return True


def text_of(content: object) -> str:
    """A message's content, which is a text or a list of blocks that may hold one."""
    if isinstance(content, list):
        texts = (block.get("text") for block in content if isinstance(block, dict))
        return "\n".join(text for text in texts if isinstance(text, str))
    if isinstance(content, str):
        return content
    return ""


def total(counts: LogRecord, *names: str) -> int:
    return sum(int(counts.get(name) or 0) for name in names)
