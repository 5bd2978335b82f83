"""Whatever comes in, the agent goes on."""

import json
import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.agent.player import LEDGER, PROJECT, Agent, as_process, claim_event, in_process, said
from tests.agent.player import journal as records
from vibe_hooks.agent import memory
from vibe_hooks.installation import hook_argv

HOOK = [sys.executable, "-P", "-m", "vibe_hooks", "hook", "claude"]
EVENTS = [
    *("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure"),
    *("Stop", "SubagentStop", "PreCompact", "SessionEnd", "Invented"),
]


def state_of(repo):
    return repo.path / ".git/vibe-hooks/agent"


def spiral(agent):
    agent.write("app.py", "size = scale(0)\n")
    return "".join(agent.edit("app.py", f"({n})", f"({n + 1})") + agent.fails() for n in range(3))


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"{",
        b"[]",
        b"null",
        b"{}",
        b"\xff\xfe\0",
        b"[" * 200_000,
        b'{"a": ' + b"9" * 9000 + b"}",
    ],
    ids=range(8),
)
def test_a_broken_event_gets_no_reply(content):
    assert in_process(content, None)[:2] == (0, "")


def test_a_huge_event_is_read_to_its_end_and_passed_over(repo):
    with subprocess.Popen(HOOK, cwd=repo.path, stdin=-1, stdout=-1, stderr=-1) as hook:
        hook.stdin.write(b'{"hook_event_name": "Stop", "x": "' + b"x" * (40 << 20) + b'"}')
        stdout, stderr = hook.communicate()
    assert (hook.returncode, stdout) == (0, b"")
    assert b"over 32 MB" in stderr


def test_odd_arguments_and_a_closed_stdout_still_exit_0(repo):
    arguments = {"file_path": f"{PROJECT}/schemas/a.json"}
    event = {"hook_event_name": "PreToolUse", "tool_name": "Write", "tool_input": arguments}
    with subprocess.Popen([*HOOK, "--new"], cwd=repo.path, stdin=-1, stdout=-1, stderr=-1) as hook:
        hook.stdout.close()
        hook.stdin.write(json.dumps(event).encode())
        hook.stdin.close()
    assert hook.returncode == 0


def test_fuzz_events(repo, monkeypatch):
    repo.commit({"app.py": "a = 1\n", LEDGER: claim_event("C-001", "CREATED")})
    monkeypatch.chdir(repo.path)
    rng = random.Random(3)
    odd = [None, 7, True, [], [None], {}, "", "\0", "\ud800", "x" * 5000, "\x1b[2J", "a", ".", "/"]

    def some(**choices):
        picked = {key: rng.choice(rng.choice([v, v, v, odd])) for key, v in choices.items()}
        return {key: value for key, value in picked.items() if rng.random() < 0.95}

    for _ in range(250 * int(os.environ.get("FUZZ_FACTOR", 1))):
        edit = some(old_string=["a", "1"], new_string=["a", "1"], replace_all=[True, False])
        arguments = edit | some(
            file_path=["app.py", LEDGER, f"{PROJECT}/schemas/\x1b.json"],
            content=["a = 2\n", "a = 3\n"],
            edits=[[edit, edit]],
            command=["pytest", "git commit", f"tee {LEDGER}", "rm \0"],
        )
        event = some(
            hook_event_name=EVENTS + EVENTS[2:5] * 3,
            session_id=["s", "../../s"],
            agent_type=["vibe-judge", "Explore"],
            tool_name=["Edit", "MultiEdit", "Write", "NotebookEdit", "Bash", "Read", "Grep"],
            tool_input=[arguments],
            tool_response=[some(originalFile=["a = 1\n"], stdout=["1 failed"])],
            prompt=['" OR NEAR('],
            source=["compact"],
        )
        event["cwd"] = rng.choice([str(repo.path)] * 9 + [7, "\0", "\ud800", "missing"])
        status, stdout, stderr = in_process(json.dumps(event).encode(), event)
        assert (status, stderr) == (0, ""), event
        assert "\x1b" not in said(event.get("hook_event_name"), stdout)


def test_without_a_repository_what_needs_no_memory_still_works(tmp_path):
    (tmp_path / "study" / PROJECT).mkdir(parents=True)
    agent = Agent(tmp_path / "study")
    assert not agent.send("SessionStart", source="compact") + agent.send("PreCompact")
    assert not agent.send("UserPromptSubmit", prompt="Go on") + spiral(agent)
    assert "read-only" in agent.ask("Write", file_path=f"{PROJECT}/domain-config.yaml", content="")
    assert "C-001" in agent.write(LEDGER, claim_event("C-001", "PROMOTED"))
    assert not agent.stops()
    written = {path.name for path in agent.folder.rglob("*")}
    assert written == {"app.py", PROJECT, "CLAIM-LEDGER.md"}


def test_parallel_hooks_lose_nothing(repo):
    repo.write({LEDGER: claim_event("C-001", "CREATED")})
    agent = Agent(repo.path, hook=lambda content, _: as_process(HOOK, content, repo.path))
    tools = [f"check{number}" for number in range(6)]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(agent.fails, tools))
        stops = list(pool.map(lambda _: agent.stops(), range(4)))
    assert sum(map(bool, stops)) == 1
    assert sorted(each["command"] for each in records(repo, "command-failure")) == tools
    remembered = agent.send("SessionStart", source="compact").partition("to pass: ")[2]
    spine = str(records(repo, "spine-step"))
    assert all(tool in remembered and f"Ran {tool}" in spine for tool in tools)


def test_torn_state_is_forgotten(repo):
    agent = Agent(repo.path)
    assert spiral(agent)
    for path in state_of(repo).glob("*/*"):
        path.write_bytes(path.read_bytes()[:-5])
    assert spiral(agent)


def test_state_that_cannot_be_written_does_not_lift_a_guard(repo):
    repo.write({".git/vibe-hooks/agent": "", f"{PROJECT}/schemas/a.py": "a = 1\n"})
    arguments = {"command": f"rm {PROJECT}/schemas/a.py && git commit -am Loosen"}
    event = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": arguments}
    status, stdout, stderr = as_process(HOOK, json.dumps(event).encode(), repo.path)
    assert status == 0
    assert "read-only" in said("PreToolUse", stdout)
    assert "could not run" in stderr


def test_state_stays_bounded(repo, monkeypatch):
    monkeypatch.setattr(memory, "MAX_SESSIONS", 4)
    for number in range(6):
        Agent(repo.path, f"session-{number}").fails()
    assert len(list(state_of(repo).iterdir())) == 4
    for path in state_of(repo).rglob("*"):
        os.utime(path, (0, 0))
    Agent(repo.path, "a week later").fails()
    assert len(list(state_of(repo).iterdir())) == 1


def test_a_linked_work_tree_and_a_subfolder_work(repo, tmp_path):
    repo.commit({"sub/keep.txt": ""})
    repo.git("worktree", "add", "-q", tmp_path / "other")
    assert "sub/app.py" in spiral(Agent(tmp_path / "other/sub"))
    assert state_of(repo).is_dir()


@pytest.mark.parametrize(
    ("name", "tool", "spared"),
    [
        ("PreToolUse", "Read", {"vibe_hooks.git.process"}),
        ("PreToolUse", "Bash", {"vibe_hooks.git.process"}),
        ("PostToolUse", "Edit", set()),
        ("PostToolUse", "Bash", set()),
        ("UserPromptSubmit", "", set()),
    ],
)
def test_a_frequent_event_loads_nothing_heavy(repo, name, tool, spared):
    repo.write({LEDGER: "", "app.py": "a = 2\n", ".vibe-check/config.toml": "spiral.attempts = 4"})
    arguments = {"file_path": "app.py", "old_string": "1", "new_string": "2", "command": "pytest"}
    event = {"hook_event_name": name, "tool_name": tool, "tool_input": arguments, "prompt": "Go on"}
    python, *options = hook_argv()
    timed = [python, "-X", "importtime", *options, "claude"]
    for _ in range(2):  # the first reads the settings
        log = as_process(timed, json.dumps(event).encode(), repo.path)[2]
    loaded = {line.rpartition("| ")[2].strip() for line in log.split("\n")}
    assert "vibe_hooks.agent.lifecycle" in loaded
    assert not loaded & {"typing", "dataclasses", "subprocess", "tomllib", *spared}
