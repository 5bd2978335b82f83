"""Gemini CLI's logs: JSON Lines of messages, or in older releases one object that holds them."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from hashlib import sha256
from pathlib import Path

from vibe_hooks.adapters.gemini import hook
from vibe_hooks.adapters.log_format import (
    Logged,
    LogReader,
    LogRecord,
    client_folders,
    is_server_edit,
    text_of,
    total,
)
from vibe_hooks.adapters.payloads import fields_in, text_in
from vibe_hooks.disk import is_below, real_path
from vibe_hooks.inputs.json_object import parse_object
from vibe_hooks.signals import events


class GeminiLog(LogReader):
    """Gemini CLI's log. It repeats a message as it grows; a call counts once it has a result."""

    agent = "gemini"
    names_its_folder = False

    @staticmethod
    def recognises(record: LogRecord) -> bool:
        return "projectHash" in record or record.get("type") == "gemini"

    @staticmethod
    def kept_logs(folders: Sequence[str]) -> Iterator[Path]:
        """A log does not name its folder. The folder's name, or its hash, is in the log's path."""
        homes = {Path.home(), *client_folders("GEMINI_CLI_HOME")}
        for home in homes:
            for name in _project_names(home / ".gemini", folders):
                yield home / ".gemini" / "tmp" / name / "chats"

    @staticmethod
    def is_log_name(name: str) -> bool:
        return ".json" in name

    def read(self, record: LogRecord) -> Iterator[Logged]:
        record = record.get("$set", record)  # it may set all messages at once
        self.session = text_in(record, "sessionId") or self.session
        for message in record.get("messages", [record]):
            self.set_time(message.get("timestamp"))
            if message.get("type") == "user":
                typed = hook.users_words(text_of(message["content"])).partition("<hook_context>")[0]
                yield from self.prompt(message["id"], typed)
            if message.get("tokens"):
                tokens = total(message["tokens"], "input", "output", "thoughts", "tool")
                yield self.usage(message["id"], tokens)
            for call in message.get("toolCalls") or ():
                yield self.step(call["id"])
                if call.get("status") == "success":
                    yield from self._outcome(call)

    def _outcome(self, call: LogRecord) -> Iterator[Logged]:
        self.set_time(call.get("timestamp"))
        event = self.event(events.RUN)
        if call["name"] in hook.TOOLS.running:
            told = text_in(call["result"][0]["functionResponse"]["response"], "output")
            told = told.partition("\n\n<hook_context>")[0]
            if told.startswith("Command: "):  # older releases repeat it first
                told = told[told.find("\nOutput: ") + 1 :].replace("\nSignal: (none)", "")
            hook.add_result(event, told)
        tool, arguments = call["name"], call["args"]
        if hook.TOOLS.call(event, tool, arguments) or is_server_edit(event, tool, arguments):
            yield self.logged(call["id"], event)


def _project_names(home: Path, folders: Sequence[str]) -> set[str]:
    names = {sha256(os.fsencode(folder)).hexdigest() for folder in folders}
    index = home / "projects.json"
    if index.is_file():
        known = parse_object(index.read_bytes()) or {}
        for project, name in (fields_in(known, "projects") or known).items():
            if any(is_below(real_path(project), folder) for folder in folders):
                names.add(str(name))
    return names
