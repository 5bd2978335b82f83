"""Plays Claude Code: does what a tool does, and sends the documented events around it."""

import io
import json
import subprocess
import sys
import tempfile
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from unittest import mock

from vibe_hooks.hooks import dispatch

PROJECT = ".vibe-science"
LEDGER = f"{PROJECT}/CLAIM-LEDGER.md"
FAILURE = "FAILED test_fit.py::test_slope - assert 2 == 3"
SUBJECTS = ("Add the scale", "Fix the scale", "Fix the scale again", "Really fix the scale")


def in_process(content, _event, agent="claude"):
    """The hook without a process start, for tests that send many events."""
    with (
        tempfile.TemporaryFile("w+") as out,
        mock.patch.object(sys, "stdin", io.TextIOWrapper(io.BytesIO(content))),
        redirect_stdout(out),
        redirect_stderr(io.StringIO()) as err,
    ):
        status = dispatch.run([agent])
        out.seek(0)
        return status, out.read(), err.getvalue()


def as_process(command, content, cwd, env=None):
    done = subprocess.run(command, input=content, capture_output=True, cwd=cwd, env=env, timeout=60)
    return done.returncode, done.stdout.decode(), done.stderr.decode()


def said(event, stdout):
    """The text of a reply, which must have the one form that its event allows."""
    if not stdout:
        return ""
    reply = json.loads(stdout)
    reply.pop("systemMessage", None)
    if not reply:
        return ""
    (inner,) = reply.values()
    key = "permissionDecisionReason" if event == "PreToolUse" else "additionalContext"
    decision = {"permissionDecision": "deny"} if event == "PreToolUse" else {}
    assert reply == {"hookSpecificOutput": {"hookEventName": event, **decision, key: inner[key]}}
    assert 0 < len(inner[key]) < 10_000
    return inner[key]


class Agent:
    """Each action returns what the agent was told, or an empty text."""

    def __init__(self, folder, session="s-1", hook=in_process, **fields):
        self.folder = Path(folder)
        self.hook = hook
        self.notices = []  # what the person was shown
        self.fields = {"session_id": session, "transcript_path": "t.jsonl", **fields}

    def subagent(self, role="general-purpose", agent_id="a-1"):
        fields = self.fields | {"agent_id": agent_id, "agent_type": role}
        return Agent(self.folder, hook=self.hook, **fields)

    def send(self, name, **fields):
        event = {**self.fields, "cwd": str(self.folder), "hook_event_name": name, **fields}
        status, stdout, stderr = self.hook(json.dumps(event).encode(), event)
        if name in ("TaskCompleted", "TeammateIdle") and status == 2:
            assert not stdout
            return stderr
        assert (status, stderr) == (0, ""), stderr
        if '"systemMessage"' in stdout:
            self.notices.append(json.loads(stdout)["systemMessage"])
        return said(name, stdout)

    def ask(self, tool, **arguments):
        if "file_path" in arguments:
            arguments["file_path"] = str(self.folder / arguments["file_path"])
        return self.send("PreToolUse", tool_name=tool, tool_input=arguments, tool_use_id="t")

    def used(self, tool, response=None, **arguments):
        if "file_path" in arguments:
            arguments["file_path"] = str(self.folder / arguments["file_path"])
        call = {"tool_name": tool, "tool_input": arguments, "tool_use_id": "t"}
        return self.send("PostToolUse", **call, tool_response=response or {})

    def write(self, name, content):
        assert not self.ask("Write", file_path=name, content=content)
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(content.encode())
        return self.used("Write", file_path=name, content=content)

    def replace(self, name, old, new):
        """Change the file as the Edit tool does, which keeps its line endings."""
        text = (self.folder / name).read_bytes().decode()
        old, new = (t.replace("\n", "\r\n") if "\r\n" in text else t for t in (old, new))
        assert text.count(old) == 1
        (self.folder / name).write_bytes(text.replace(old, new).encode())
        return text

    def edit(self, name, old, new):
        arguments = {"file_path": name, "old_string": old, "new_string": new}
        assert not self.ask("Edit", **arguments)
        self.replace(name, old, new)
        return self.used("Edit", **arguments)

    def fails(self, command="pytest -q", error=f"Exit code 1\n{FAILURE}\n1 failed", **fields):
        call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": "t"}
        return self.send("PostToolUseFailure", **call, error=error, **fields)

    def runs(self, command="pytest -q", stdout=""):
        return self.used("Bash", {"stdout": stdout, "stderr": ""}, command=command)

    def commits(self, repo, files, message="change", *options):
        command = f"git add -A && git commit -m '{message}' 2>/dev/null"
        assert not self.ask("Bash", command=command)
        repo.commit(files, message, *options)
        return self.runs(command)

    def struggles(self, repo, name="app.py"):
        """What it is told after each of four commits that try the same line."""
        return [
            self.commits(repo, {name: f"size = scale({number})\n"}, subject)
            for number, subject in enumerate(SUBJECTS)
        ]

    def idles(self):
        return self.send("TeammateIdle", teammate_name="analyst")

    def stops(self, name="Stop", active=False):
        return self.send(name, stop_hook_active=active, last_assistant_message="Done.")


def claim_event(claim, event, **fields):
    fields = {"id": claim, "event_type": event, "confounder_status": "RAW", **fields}
    lines = "".join(f"{key}: {value}\n" for key, value in fields.items() if value)
    return f"\n```vibe-claim\n{lines}```\n"


def journal(repo, kind):
    path = repo.path / ".git/vibe-hooks/journal.jsonl"
    records = map(json.loads, path.read_text().splitlines() if path.exists() else ())
    return [record for record in records if record["kind"] == kind]
