"""opencode's sessions: in its SQLite database, or one as opencode exports it.

opencode 1 gives a message as `info` and `parts`. opencode 2 gives one object with its `content`.
"""

from __future__ import annotations

import json
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from vibe_hooks.adapters.log_format import (
    Logged,
    LogReader,
    LogRecord,
    client_folders,
    is_server_edit,
    text_of,
    total,
)
from vibe_hooks.adapters.opencode import hook
from vibe_hooks.adapters.payloads import fields_in, status_in, text_in
from vibe_hooks.signals import events

_BAD_JSON = (ValueError, TypeError, RecursionError)


class OpencodeLog(LogReader):
    """opencode's log. A record is an export or a slice of one, with `info` and `messages`."""

    agent = "opencode"

    @staticmethod
    def recognises(record: LogRecord) -> bool:
        info = fields_in(record, "info")
        return "messages" in record and ("directory" in info or "location" in info)

    @staticmethod
    def kept_logs(folders: Sequence[str]) -> Iterator[Path]:
        chosen = os.environ.get("OPENCODE_DB")  # absolute, or a name in the data folder
        if chosen and os.path.isabs(chosen):
            yield Path(chosen)
        for data in client_folders("XDG_DATA_HOME", ".local/share"):
            yield from data.glob("opencode/opencode*.db")
            if chosen:
                yield data / "opencode" / chosen

    def read(self, record: LogRecord) -> Iterator[Logged]:
        info = record["info"]
        self.cwd = text_in(info, "directory") or text_in(info.get("location"), "directory")
        self.commit = text_in(info, "projectID")  # the repository's first commit, or `global`
        if self.commit == "global":
            self.commit = ""
        self.session = text_in(info, "id")
        if parent := text_in(info, "parentID"):
            self.session, self.subagent = parent, self.session
        for message in record["messages"]:
            if "parts" in message:
                yield from self._message_of_version_1(message["info"], message["parts"])
            else:
                yield from self._message_of_version_2(message)

    def _message_of_version_1(self, info: LogRecord, parts: list[LogRecord]) -> Iterator[Logged]:
        yield from self._start_message(info)
        if info["role"] == "user":
            yield from self.prompt(text_in(info, "id"), hook.users_words(list(parts)))
        for part in parts:
            if part.get("type") == "tool":
                state = part["state"]
                call = text_in(part, "callID", "id")
                self.set_time(fields_in(state, "time").get("end"))
                yield from self._call(call, part["tool"], state, text_in(state, "output"))

    def _message_of_version_2(self, message: LogRecord) -> Iterator[Logged]:
        yield from self._start_message(message)
        if message["type"] == "user":
            yield from self.prompt(text_in(message, "id"), text_in(message, "text"))
        if message["type"] != "assistant":
            return
        for part in message["content"]:
            if part.get("type") == "tool":
                state = part["state"]
                self.set_time(fields_in(part, "time").get("completed"))
                output = text_of(state.get("content", [])[:1])  # the rest is about the exit
                yield from self._call(part["id"], part["name"], state, output)

    def _start_message(self, message: LogRecord) -> Iterator[Logged]:
        self.set_time(fields_in(message, "time").get("created"))
        if counts := message.get("tokens"):
            tokens = total(counts, "input", "output", "reasoning")
            tokens += total(fields_in(counts, "cache"), "read", "write")
            yield self.usage(text_in(message, "id"), tokens)

    def _call(self, call: str, tool: str, state: LogRecord, output: str) -> Iterator[Logged]:
        yield self.step(call)
        if state["status"] != "completed":
            return
        event = self.event(events.RUN)
        event.cwd = os.path.join(self.cwd, text_in(state["input"], "workdir"))
        event.output = output.partition("\n\nvibe-hooks:")[0]
        event.exit_status = status_in(fields_in(state, "metadata").get("exit"))
        event.timed_out = event.exit_status is None and "exceeding timeout" in event.output[-500:]
        arguments = state["input"]
        if hook.TOOLS.call(event, tool, arguments) or is_server_edit(event, tool, arguments):
            yield self.logged(call, event)


def stored_sessions(path: Path) -> Iterator[Iterator[LogRecord | None]]:
    """Each session of a database, a message at a time; None for one that is no JSON."""
    mode = "immutable=1"  # merely opening a database would leave two files beside it
    if os.path.exists(f"{path}-wal"):
        mode = "mode=ro"
    with closing(sqlite3.connect(f"{path.absolute().as_uri()}?{mode}", uri=True)) as database:
        database.row_factory = sqlite3.Row
        tables = {row["name"] for row in database.execute("SELECT name FROM sqlite_master")}
        upgraded = set()
        if "session_v2" in tables:
            for session in _sessions(database, "session_v2"):
                upgraded.add(session["id"])
                yield _messages_of_version_2(database, session)
            if "session" not in tables:
                return
        for session in _sessions(database, "session"):
            if session["id"] not in upgraded:
                yield _messages_of_version_1(database, session)


def _sessions(database: sqlite3.Connection, table: str) -> list[LogRecord]:
    """Each as the `info` of an export."""
    rows = [dict(row) for row in database.execute(f"SELECT * FROM {table}")]
    return [
        {
            "id": row["id"],
            "directory": row.get("directory"),
            "parentID": row.get("parent_id"),
            "projectID": row.get("project_id"),
        }
        for row in rows
    ]


def _messages_of_version_1(
    database: sqlite3.Connection, session: LogRecord
) -> Iterator[LogRecord | None]:
    query = "SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id"
    for message, data in database.execute(query, [session["id"]]):
        rows = database.execute("SELECT data FROM part WHERE message_id = ? ORDER BY id", [message])
        try:
            info = json.loads(data) | {"id": message}
            parts = [json.loads(part) for (part,) in rows]
        except _BAD_JSON:
            yield None
        else:
            yield {"info": session, "messages": [{"info": info, "parts": parts}]}


def _messages_of_version_2(
    database: sqlite3.Connection, session: LogRecord
) -> Iterator[LogRecord | None]:
    query = "SELECT id, type, data FROM session_message WHERE session_id = ? ORDER BY seq"
    for name, kind, data in database.execute(query, [session["id"]]):
        try:
            message = json.loads(data) | {"id": name, "type": kind}
        except _BAD_JSON:
            yield None
        else:
            yield {"info": session, "messages": [message]}
