"""Commands and patches in older logs of Codex, from the model's calls and their answers."""

from __future__ import annotations

import json
import os
import re
import shlex
from dataclasses import dataclass

from vibe_hooks.adapters.apply_patch import replacements_in
from vibe_hooks.adapters.log_format import LogRecord, text_of
from vibe_hooks.adapters.payloads import fields_in, status_in, text_in
from vibe_hooks.inputs.json_object import parse_object
from vibe_hooks.signals import events
from vibe_hooks.signals.events import AgentEvent

_MAX_OUTPUT = 200_000
_SCRIPT_COMMAND = re.compile(r'\bcmd"?: ?("(?:[^"\\]++|\\.)*+")')
_SCRIPT_POLL = re.compile(r'write_stdin\(\{\s*"?session_id"?: ?(\d+)')
_EXITED = re.compile(r"(?m)^(?:Process exited with code|Exit code:) (\d+)")
_RUNNING = re.compile(r"(?m)^(?:Process running with session|Script running with cell) ID (\d+)")


@dataclass
class _Process:
    """A command, with what it has printed so far."""

    command: str
    folder: str = ""
    output: str = ""


class Calls:
    """Pairs calls with their answers. A slow command is answered with an id, and then polled."""

    def __init__(self) -> None:
        self._awaited: dict[str, _Process] = {}  # by the call's id
        self._running: dict[str, _Process] = {}  # by the id under which it is polled

    def begin(self, call: LogRecord) -> None:
        if process := self._process_of(call):
            self._awaited[call["call_id"]] = process

    def end(self, answer: LogRecord, event: AgentEvent) -> AgentEvent | None:
        """Fill in the event, if this answer ends a command or a patch."""
        process = self._awaited.pop(answer["call_id"], None)
        if process is None:
            return None
        output, status, polled_as = _parts(text_of(answer["output"]))
        process.output = (process.output + output)[-_MAX_OUTPUT:]
        if polled_as:
            self._running[polled_as] = process
            return None
        event.cwd = os.path.join(event.cwd, process.folder) if process.folder else event.cwd
        if "apply_patch" in process.command[:40] and "*** Begin Patch" in process.command:
            event.kind, event.edits = events.EDIT, replacements_in(process.command)
            return event if "Success" in output else None
        event.command, event.output, event.exit_status = process.command, process.output, status
        return event

    def _process_of(self, call: LogRecord) -> _Process | None:
        tool = call["name"]
        if tool == "apply_patch" and "input" in call:
            return _Process(f"apply_patch\n{call['input']}")
        if tool == "exec":
            return self._process_in_script(call["input"])
        if tool in ("write_stdin", "wait"):
            arguments = json.loads(call["arguments"])
            polled = arguments.get("session_id", arguments.get("cell_id"))
            return self._running.pop(str(polled), None)
        if tool in ("exec_command", "shell_command", "shell"):
            arguments = json.loads(call["arguments"])
            command = arguments.get("cmd") or arguments["command"]
            line = command if isinstance(command, str) else shlex.join(command)
            return _Process(line, text_in(arguments, "workdir"))
        return None

    def _process_in_script(self, script: str) -> _Process | None:
        """Some models call their tools from JavaScript. Only plainly spelled calls are seen."""
        if polled := _SCRIPT_POLL.search(script):
            return self._running.pop(polled[1], None)
        spelled = (text.replace("\\'", "'") for text in _SCRIPT_COMMAND.findall(script))
        lines = [text_in(parse_object(f'{{"cmd":{text}}}'.encode()), "cmd") for text in spelled]
        return _Process("\n".join(lines)) if any(lines) else None


def _parts(answer: str) -> tuple[str, int | None, str]:
    """The output, the exit status, and the id to poll if the command is still running."""
    heading, _, output = ("", "", answer) if answer[:1] == "{" else answer.partition("Output:\n")
    if running := _RUNNING.search(heading):
        return output, None, running[1]
    if exited := _EXITED.search(heading):
        return output, int(exited[1]), ""
    first, _, rest = output[max(0, output.find('{"chunk_id"')) :].strip().partition("\n")
    fields = parse_object(first.encode(errors="replace")) if first[:1] == "{" else None
    if not fields or fields.keys().isdisjoint(("chunk_id", "metadata")):
        return output, None, ""
    status = status_in((fields_in(fields, "metadata") or fields).get("exit_code"))
    return text_in(fields, "output") + rest, status, str(fields.get("session_id", ""))
