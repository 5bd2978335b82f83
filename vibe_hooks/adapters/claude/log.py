"""Claude Code's logs: JSON Lines, with a line for each block of a message."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from vibe_hooks.adapters.claude import hook
from vibe_hooks.adapters.log_format import (
    Logged,
    LogReader,
    LogRecord,
    client_folders,
    is_server_edit,
    text_of,
    total,
)
from vibe_hooks.adapters.payloads import text_in
from vibe_hooks.signals import events
from vibe_hooks.signals.events import AgentEvent

_TOKENS = "input_tokens cache_creation_input_tokens cache_read_input_tokens output_tokens".split()
_FOLLOWED = hook.TOOLS.editing + hook.TOOLS.running
# The log gives these as the user's, though nobody typed them.
_NOT_TYPED = ("<command-", "<local-command-", "<bash-", "<teammate-", "[Request interrupted")


class ClaudeLog(LogReader):
    """Claude Code's log. Subagents have their own, or once lay within `progress` records."""

    agent = "claude"

    def __init__(self) -> None:
        super().__init__()
        self._calls: dict[str, LogRecord] = {}

    @staticmethod
    def recognises(record: LogRecord) -> bool:
        return record.get("type") in ("user", "assistant") and "message" in record

    @staticmethod
    def kept_logs(folders: Sequence[str]) -> Iterable[Path]:
        homes = client_folders("CLAUDE_CONFIG_DIR", ".claude*", ".config/claude*")
        return [home / "projects" for home in homes]

    def read(self, record: LogRecord) -> Iterator[Logged]:
        kind = record.get("type")
        if kind == "progress" and record["data"].get("type") == "agent_progress":
            about = {"isSidechain": True, "agentId": record["data"].get("agentId")}
            return self.read(record | record["data"]["message"] | about | {"data": {}})
        if kind == "assistant":
            return self._reply(record)
        if kind == "user":
            return self._results(record)
        if kind == "attachment" and record["attachment"].get("type") == "queued_command":
            return self._prompt(record, record["attachment"].get("prompt"))
        return iter(())

    def _locate(self, record: LogRecord) -> None:
        self.session = str(record.get("sessionId") or self.session)
        self.cwd = str(record.get("cwd") or self.cwd)
        self.branch = text_in(record, "gitBranch") or self.branch
        self.subagent = ""
        if record.get("isSidechain"):
            self.subagent = str(record.get("agentId", "subagent"))
        self.set_time(record.get("timestamp"))

    def _reply(self, record: LogRecord) -> Iterator[Logged]:
        self._locate(record)
        message = record["message"]
        if message.get("usage"):
            yield self.usage(message.get("id"), total(message["usage"], *_TOKENS))
        for block in _blocks(message, "tool_use"):
            if block["name"] in _FOLLOWED or block["name"].startswith("mcp__"):
                self._calls[block["id"]] = block
            yield self.step(block["id"])

    def _results(self, record: LogRecord) -> Iterator[Logged]:
        results = _blocks(record["message"], "tool_result")
        if not results:
            yield from self._prompt(record, record["message"]["content"])
        for result in results:
            if call := self._calls.pop(result["tool_use_id"], None):
                self._locate(record)
                if event := self._outcome(call, result, record.get("toolUseResult")):
                    yield self.logged(call["id"], event)

    def _outcome(self, call: LogRecord, result: LogRecord, response: object) -> AgentEvent | None:
        tool, arguments = call["name"], call["input"]
        event = self.event(events.RUN)
        if result.get("is_error"):
            error = text_of(result.get("content"))
            if not error.startswith(("Exit code", "Command timed out")):
                return None  # it was refused or cancelled, and never ran
            hook.add_error(event, error)
        elif tool not in _FOLLOWED:
            if is_server_edit(event, tool, arguments):
                return event
        elif tool in hook.TOOLS.running:
            if not isinstance(response, dict):
                response = text_of(result.get("content"))
            hook.add_response(event, {"tool_response": response, "tool_input": arguments})
        return hook.TOOLS.call(event, tool, arguments)

    def _prompt(self, record: LogRecord, content: object) -> Iterator[Logged]:
        self._locate(record)
        text = text_of(content)
        is_made_up = record.get("isMeta") or record.get("isCompactSummary") or hook.is_notice(text)
        if not is_made_up and not text.startswith(_NOT_TYPED):
            yield from self.prompt(text_in(record, "uuid"), text)


def _blocks(message: LogRecord, kind: str) -> list[LogRecord]:
    content = message["content"]
    if isinstance(content, str):
        return []
    return [each for each in content if each["type"] == kind]
