"""One story, told in each client's own payloads."""

import json
import os

import pytest

from tests.agent.dialects import (
    ClaudeCode,
    Codex,
    Copilot,
    CopilotAsGuest,
    Cursor,
    Gemini,
    Opencode,
    Opencode2,
    send,
)
from tests.agent.player import FAILURE, LEDGER, PROJECT, claim_event, in_process, journal
from tests.sandbox import Repo
from vibe_hooks.adapters.catalog import AGENTS, hook_of
from vibe_hooks.signals import events

OUTPUT = f"{FAILURE}\n1 failed in 0.1s"


CLIENTS = [
    ClaudeCode(),
    Codex(),
    Gemini(),
    Copilot(),
    CopilotAsGuest(),
    Opencode(),
    Opencode2(),
    Cursor(),
]
each_client = pytest.mark.parametrize("client", CLIENTS, ids=lambda client: type(client).__name__)


@pytest.fixture(autouse=True)
def in_repo(repo, monkeypatch):
    monkeypatch.chdir(repo.path)


def struggle(client):
    """The replies to three fixes that leave a test failing."""
    payloads = []
    for number in range(3):
        edit = client.editing("fit.py", f"scale({number})", f"scale({number + 1})")
        payloads += [client.will(*edit), client.did(*edit), client.ran("pytest -q", OUTPUT, 1)]
    return list(filter(None, (send(client, payload) for payload in payloads)))


def test_every_adapter_is_played():
    assert {client.hook for client in CLIENTS} == set(AGENTS)


@each_client
def test_the_payloads_become_the_same_events(client):
    read = hook_of(client.hook).event_of
    prompt = read(client.prompt("Mend it"))
    assert (prompt.kind, prompt.session, prompt.text) == (events.PROMPT, "s", "Mend it")
    edit = read(client.did(*client.editing("fit.py", "a", "b")))
    (change,) = edit.edits
    assert (edit.kind, edit.session, edit.paths) == (events.EDIT, "s", ["fit.py"])
    assert (change.old.strip(), change.new.strip()) == ("a", "b")
    run = read(client.ran("make", "one\ntwo", 3))
    assert (run.kind, run.command, run.output, run.exit_status) == (
        events.RUN,
        "make",
        "one\ntwo",
        3,
    )


@each_client
def test_a_failure_that_survives_changes_is_told_once(repo, client):
    (reply,) = struggle(client)
    assert client.told(reply).startswith("vibe-hooks: spiral")
    assert "fit.py" in client.told(reply)
    assert "fit.py" in client.shown(reply)
    at_stop = send(client, client.stop())
    assert not {"decision", "hookSpecificOutput", "followup_message"} & set(at_stop)
    assert not at_stop.get("text")
    assert client.hook == "cursor" or "pytest" in client.shown(at_stop)
    (turn,) = journal(repo, "agent-turn")
    assert type(client).__name__.lower().startswith(turn["agent"])
    assert (turn["paths"], turn["failing"], len(turn["spirals"])) == (["fit.py"], True, 1)


@each_client
def test_research_is_guarded(repo, client):
    repo.write({LEDGER: "# Claims\n" + claim_event("C-001", "CREATED")})
    schema = client.editing(f"{PROJECT}/schemas/a.json", "1", "2")
    assert "read-only" in client.refused(send(client, client.will(*schema)))
    bare = client.editing(LEDGER, "confounder_status: RAW", "narrative: It rises")
    assert "without a confounder_status" in client.refused(send(client, client.will(*bare)))
    reason = client.held_up(send(client, client.stop()))
    assert "Unreviewed: C-001" in reason
    assert not send(client, client.prompt(reason))


@each_client
def test_a_payload_with_fields_of_other_types_breaks_nothing(client):
    def spoiled(value):
        yield from (None, 7, "\0\ud800", [None], {})
        for key, inner in value.items() if isinstance(value, dict) else ():
            yield from (value | {key: each} for each in spoiled(inner))

    edit = client.editing("fit.py", "a", "b")
    for payload in (client.prompt("Go"), client.did(*edit), client.ran("ls", "", 1), client.stop()):
        for each in spoiled(payload | {"cwd": "."}):
            if isinstance(each, dict):
                send(client, each)


def test_a_guest_with_hooks_of_its_own_is_answered_by_those_alone(repo):
    repo.vibe("install", "--agent", "copilot")
    assert not struggle(CopilotAsGuest())
    assert len(struggle(Copilot())) == 1
    assert len(journal(repo, "command-failure")) == 3


def test_a_reply_that_cursor_has_no_place_for_comes_with_the_next_command(repo):
    client = Cursor()
    repo.write({LEDGER: claim_event("C-001", "PROMOTED")})
    assert not send(client, client.did(*client.editing(LEDGER, "CREATED", "PROMOTED")))
    assert "C-001" in client.told(send(client, client.ran("ls", "", 0)))
    assert not send(client, client.ran("ls", "", 0))


@pytest.mark.parametrize(
    ("client", "tool", "result"),
    [
        (ClaudeCode(), "Bash", {"stdout": "", "backgroundTaskId": "b1", "timedOutAfterMs": 2000}),
        (Gemini(), "run_shell_command", {"llmContent": "Cancelled, as it exceeded the timeout."}),
        (Copilot(), "bash", "..\n<command with shellId: 0 is still running after 30 seconds>"),
        (Opencode(), "bash", {"output": "terminated after exceeding timeout", "metadata": {}}),
        (Opencode2(), "shell", {"output": "", "metadata": {"timeout": True}}),
    ],
)
def test_a_timeout_is_no_pass(client, tool, result):
    event = hook_of(client.hook).event_of(client.did(tool, {"command": "pytest"}, result))
    assert (event.timed_out, event.exit_status) == (True, None)


@pytest.mark.parametrize("hook", ["cursor", "claude"])
def test_cursor_always_gets_json_and_never_an_approval(hook):
    payload = Cursor().will("Shell", {"command": "ls"})
    assert in_process(json.dumps(payload).encode(), payload, hook) == (0, "{}\n", "")


def test_each_root_of_a_workspace_is_watched(repo, tmp_path):
    second = Repo.create(tmp_path / "second")

    class InSecond(Cursor):
        def named(self, name, **fields):
            roots = [str(repo.path), str(second.path)]
            return super().named(name, **fields) | {"workspace_roots": roots}

        def editing(self, path, old, new):
            return super().editing(str(second.path / path), old, new)

        def ran(self, line, output, status):
            return super().ran(line, output, status) | {"cwd": str(second.path)}

    client = InSecond()
    (reply,) = struggle(client)
    assert "spiral" in client.told(reply)
    send(client, client.stop())
    assert [turn["paths"] for turn in journal(second, "agent-turn")] == [["fit.py"]]
    assert not journal(repo, "agent-spiral")


def test_cursors_windows_roots_lose_their_slash(monkeypatch):
    client = Cursor()
    read = hook_of(client.hook).event_of
    with monkeypatch.context() as windows:
        windows.setattr(os, "name", "nt")
        event = read(client.prompt("Go") | {"workspace_roots": ["/c:/work/app"]})
    assert event.cwd == "c:/work/app"


@pytest.mark.parametrize(
    ("tool", "paths"),
    [("mcp__serena__replace_symbol_body", ["fit.py"]), ("mcp__serena__find_symbol", None)],
)
def test_a_servers_tool_is_an_edit_if_its_name_says_so(tool, paths):
    event = hook_of("claude").event_of(ClaudeCode().did(tool, {"relative_path": "fit.py"}))
    assert (event and event.paths) == paths
