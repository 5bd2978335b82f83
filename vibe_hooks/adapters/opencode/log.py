"""opencode's sessions: in its SQLite database, or one as `opencode export` prints it."""

from __future__ import annotations

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path

from vibe_hooks.adapters.log_format import Logged, LogReader, LogRecord, client_folder, total
from vibe_hooks.adapters.opencode import hook
from vibe_hooks.adapters.payloads import fields_in, status_in, text_in
from vibe_hooks.signals import events


class OpencodeLog(LogReader):
    """opencode's log. A record is an export or a slice of one, with `info` and `messages`."""

    agent = "opencode"

    @staticmethod
    def recognises(record: LogRecord) -> bool:
        return "messages" in record and "directory" in fields_in(record, "info")

    @staticmethod
    def kept_logs(folders: Sequence[str]) -> Iterable[Path]:
        return client_folder("XDG_DATA_HOME", ".local/share").glob("opencode/opencode*.db")

    def read(self, record: LogRecord) -> Iterator[Logged]:
        info = record["info"]
        parent = text_in(info, "parentID")
        self.session, self.cwd = parent or text_in(info, "id"), text_in(info, "directory")
        self.subagent = text_in(info, "id") if parent else ""
        for message in record["messages"]:
            yield from self._message(message["info"], message["parts"])

    def _message(self, info: LogRecord, parts: list[LogRecord]) -> Iterator[Logged]:
        self.set_time(fields_in(info, "time").get("created"))
        if info["role"] == "user":
            typed = hook.users_words(parts)
            yield from self.prompt(text_in(info, "id"), typed)
        if counts := info.get("tokens"):
            tokens = total(counts, "input", "output", "reasoning")
            tokens += total(fields_in(counts, "cache"), "read", "write")
            yield self.usage(text_in(info, "id"), tokens)
        for part in parts:
            if part.get("type") == "tool":
                call = text_in(part, "callID", "id")
                yield self.step(call)
                if part["state"]["status"] == "completed":
                    yield from self._outcome(call, part["tool"], part["state"])

    def _outcome(self, call: str, tool: str, state: LogRecord) -> Iterator[Logged]:
        self.set_time(fields_in(state, "time").get("end"))
        event = self.event(events.RUN)
        event.cwd = os.path.join(self.cwd, text_in(state["input"], "workdir"))
        event.output = text_in(state, "output").partition("\n\nvibe-hooks:")[0]
        event.exit_status = status_in(fields_in(state, "metadata").get("exit"))
        event.timed_out = event.exit_status is None and "exceeding timeout" in event.output[-500:]
        if hook.TOOLS.call(event, tool, state["input"]):
            yield self.logged(call, event)


def stored_sessions(path: Path) -> Iterator[Iterator[LogRecord | None]]:
    """Each session of a database, a message at a time; None for one that is no JSON."""
    # Merely opening a database that is not in use would leave two files beside it.
    mode = "mode=ro" if os.path.exists(f"{path}-wal") else "immutable=1"
    with closing(sqlite3.connect(f"{path.absolute().as_uri()}?{mode}", uri=True)) as database:
        database.row_factory = sqlite3.Row
        for row in map(dict, database.execute("SELECT * FROM session").fetchall()):
            info = {"id": row["id"], "directory": row.get("directory")}
            yield _messages(database, info | {"parentID": row.get("parent_id")})


def _messages(database: sqlite3.Connection, session: LogRecord) -> Iterator[LogRecord | None]:
    query = "SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id"
    for message, data in database.execute(query, [session["id"]]):
        rows = database.execute("SELECT data FROM part WHERE message_id = ? ORDER BY id", [message])
        try:
            info = json.loads(data) | {"id": message}
            parts = [json.loads(part) for (part,) in rows]
        except (ValueError, TypeError, RecursionError):
            yield None
        else:
            yield {"info": session, "messages": [{"info": info, "parts": parts}]}
