"""Copilot CLI's logs: JSON Lines of `{type, data, id, timestamp}`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from vibe_hooks.adapters.copilot import hook
from vibe_hooks.adapters.log_format import (
    Logged,
    LogReader,
    LogRecord,
    client_folders,
    is_server_edit,
    total,
)
from vibe_hooks.adapters.payloads import fields_in, text_in
from vibe_hooks.signals import events


class CopilotLog(LogReader):
    """Copilot CLI's log. A tool's start has its arguments, and its end has the result."""

    agent = "copilot"

    def __init__(self) -> None:
        super().__init__()
        self._calls: dict[str, LogRecord] = {}

    @staticmethod
    def recognises(record: LogRecord) -> bool:
        return record.get("type") in ("session.start", "user.message", "tool.execution_start")

    @staticmethod
    def kept_logs(folders: Sequence[str]) -> Iterable[Path]:
        return [home / "session-state" for home in client_folders("COPILOT_HOME", ".copilot")]

    def read(self, record: LogRecord) -> Iterator[Logged]:
        kind, data = record["type"], fields_in(record, "data")
        self.set_time(record.get("timestamp"))
        if kind == "session.start":
            self.session = text_in(data, "sessionId")
            context = fields_in(data, "context")
            self.cwd = text_in(context, "cwd")
            self.commit = text_in(context, "headCommit")
            self.branch = text_in(context, "branch")
        elif kind == "user.message":
            yield from self.prompt(record["id"], text_in(data, "content"))
        elif kind == "session.usage_record":
            tokens = total(data["usage"], "inputTokens", "outputTokens")
            yield self.usage(record["id"], tokens)
        elif kind == "tool.execution_start":
            self._calls[data["toolCallId"]] = data
            yield self.step(data["toolCallId"])
        elif kind == "tool.execution_complete":
            call = self._calls.pop(data["toolCallId"], None)
            if call and data.get("success"):
                yield from self._outcome(call, text_in(data.get("result"), "content"))

    def _outcome(self, call: LogRecord, told: str) -> Iterator[Logged]:
        event, tool = self.event(events.RUN), call["toolName"]
        if tool in hook.TOOLS.running:
            hook.add_result(event, told.partition(f'\n\nTool "{tool}" succeeded. Additional')[0])
        arguments = call.get("arguments")
        if hook.TOOLS.call(event, tool, arguments) or is_server_edit(event, tool, arguments):
            yield self.logged(call["toolCallId"], event)
