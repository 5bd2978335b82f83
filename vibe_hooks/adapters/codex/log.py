"""Codex's logs: JSON Lines of `{timestamp, type, payload}`.

Newer releases log each finished command and change as an item. In older ones a command has to be
pieced together from the model's calls and their answers, which `calls.py` does.
"""

from __future__ import annotations

import shlex
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from urllib.parse import unquote

from vibe_hooks.adapters.apply_patch import replacements_in
from vibe_hooks.adapters.codex.calls import Calls
from vibe_hooks.adapters.log_format import (
    Logged,
    LogReader,
    LogRecord,
    client_folders,
    is_server_edit,
    text_of,
)
from vibe_hooks.adapters.payloads import fields_in, status_in, text_in
from vibe_hooks.signals import events


class CodexLog(LogReader):
    """Codex's log. A forked session repeats its parent's records, and counts as the parent."""

    agent = "codex"

    def __init__(self) -> None:
        super().__init__()
        self._calls = Calls()
        self._has_command_items = False
        self._tokens = 0

    @staticmethod
    def recognises(record: LogRecord) -> bool:
        kinds = ("session_meta", "turn_context", "event_msg", "response_item")
        return record.get("type") in kinds and "payload" in record

    @staticmethod
    def kept_logs(folders: Sequence[str]) -> Iterable[Path]:
        homes = client_folders("CODEX_HOME", ".codex*")
        return [home / name for home in homes for name in ("sessions", "archived_sessions")]

    def read(self, record: LogRecord) -> Iterator[Logged]:
        payload = record["payload"]
        kind = payload.get("type") or record["type"]
        self.set_time(record.get("timestamp"))
        if kind in ("session_meta", "turn_context"):
            self._locate(payload)
        elif kind == "user_message":
            yield from self.prompt("", text_in(payload, "message"))
        elif kind == "token_count" and payload.get("info"):
            yield self._usage(payload["info"])
        elif kind == "item_completed":
            yield from self._item(payload["item"])
        elif kind == "patch_apply_end" and payload.get("success"):
            yield self._change(payload["call_id"], payload["changes"])
        elif kind in ("function_call", "custom_tool_call"):
            self._calls.begin(payload)
            yield self.step(payload["call_id"])
        elif kind in ("function_call_output", "custom_tool_call_output"):
            event = self._calls.end(payload, self.event(events.RUN))
            if event and not self._has_command_items:
                yield self.logged(payload["call_id"], event)

    def _locate(self, payload: LogRecord) -> None:
        self.session = self.session or text_in(payload, "forked_from_id", "id")
        self.cwd = text_in(payload, "cwd") or self.cwd
        if git := fields_in(payload, "git"):
            self.remote = text_in(git, "repository_url")
            self.commit = text_in(git, "commit_hash")
            self.branch = text_in(git, "branch")

    def _usage(self, info: LogRecord) -> Logged:
        """The count is a running total, which starts again when some releases resume a session."""
        so_far = int(info["total_token_usage"]["total_tokens"])
        tokens = so_far - self._tokens
        if tokens < 0:
            tokens = so_far
        self._tokens = so_far
        return self.usage(str(so_far), tokens)

    def _item(self, item: LogRecord) -> Iterator[Logged]:
        if item["type"] == "UserMessage":
            yield from self.prompt(item["id"], text_of(item["content"]))
        elif item["type"] == "FileChange" and item.get("status", "completed") == "completed":
            yield self._change(item["id"], item["changes"])
        elif item["type"] == "CommandExecution":
            self._has_command_items = True
            event, command = self.event(events.RUN), item["command"]
            if not isinstance(command, str):
                command = shlex.join(command)
            event.command = command
            event.cwd = unquote(text_in(item, "cwd").removeprefix("file://")) or self.cwd
            event.output = text_in(item, "aggregated_output")
            event.exit_status = status_in(item.get("exit_code"))
            yield self.logged(item["id"], event)
        elif item["type"] == "McpToolCall" and item.get("status") == "completed":
            event = self.event(events.RUN)
            if is_server_edit(event, text_in(item, "tool"), item.get("arguments")):
                yield self.logged(item["id"], event)

    def _change(self, call: str, changes: LogRecord) -> Logged:
        event = self.event(events.EDIT)
        patches = []
        for path, change in changes.items():
            if change["type"] == "update":
                patches.append(f"*** Update File: {path}\n{text_in(change, 'unified_diff')}")
            else:
                patches.append(f"*** Add File: {path}")
        event.edits = replacements_in("\n".join(patches))
        return self.logged(call, event)
