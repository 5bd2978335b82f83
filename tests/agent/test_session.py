"""A whole session, through the very command that `install` wrote."""

import json
import os
import re
from itertools import pairwise

from tests.agent.player import FAILURE, LEDGER, PROJECT, Agent, as_process, claim_event, journal

SECRET = "hunter2-zebra"


def installed_hook(repo):
    """Runs what the settings name for an event, in a shell that has no vibe-hooks on PATH."""
    events = json.loads((repo.path / ".claude/settings.json").read_text())["hooks"]
    folders = os.environ["PATH"].split(os.pathsep)
    path = os.pathsep.join(f for f in folders if not os.path.exists(f"{f}/vibe-hooks"))
    env = os.environ | {"PATH": path, "CLAUDE_PROJECT_DIR": str(repo.path)}

    def hook(content, event):
        (group,) = events[event["hook_event_name"]]
        assert re.fullmatch(group.get("matcher", ".*"), event.get("tool_name", ""))
        return as_process(["sh", "-c", group["hooks"][0]["command"]], content, repo.path, env)

    return hook


def stored_bytes(*folders):
    files = (path for folder in folders for path in folder.rglob("*") if path.is_file())
    # A checkpoint is a private copy of the user's own file, whatever that holds.
    return b"".join(path.read_bytes() for path in files if "checkpoints" not in path.parts)


def test_a_whole_session(repo, home):
    repo.vibe("research", "init")
    repo.vibe("install", "--agent", "claude")
    repo.commit({"fit.py": "def slope(rows):\n    return guess(rows)\n"})
    repo.vibe("session", "start", "--feature", "Slopes")
    repo.vibe("session", "end", "--retro", '{"lessonsLearned": ["Centre the dosage column"]}')
    agent = Agent(repo.path, hook=installed_hook(repo))

    brief = agent.send("SessionStart", source="startup")
    assert 'Last session on "Slopes"' in brief
    assert f"Research in {PROJECT}" in brief

    prompt = f"Regress on dosage. The password is {SECRET}"
    notice = f"<task-notification>\n<summary>{prompt}</summary>\n</task-notification>"
    assert not agent.send("UserPromptSubmit", prompt=notice)
    assert "Centre the dosage column" in agent.send("UserPromptSubmit", prompt=prompt)
    assert not agent.send("UserPromptSubmit", prompt=prompt)
    assert not agent.send("UserPromptSubmit", prompt="Rename the heading")

    failure = f"TOKEN={SECRET} pytest --key {SECRET}", f"Exit code 1\n{FAILURE} {SECRET}"
    calls = ["guess(rows)", f"fit(rows, '{SECRET}')", "fit(rows, 1)", "fit(rows, 2)"]
    replies = [agent.edit("fit.py", *pair) + agent.fails(*failure) for pair in pairwise(calls)]
    (warning,) = filter(None, replies)
    assert warning.startswith("vibe-hooks: spiral")
    assert "fit.py" in warning
    recorded = [(r["command"], r["agent_session"]) for r in journal(repo, "command-failure")]
    assert recorded == [("pytest", "s-1")] * 3

    (warning,) = filter(None, agent.struggles(repo, "plot.py"))
    assert "plot.py" in warning

    schema = f"{PROJECT}/schemas/claim.schema.json"
    assert "read-only" in agent.ask("Write", file_path=schema, content="{}")
    bare = claim_event("C-001", "CREATED", confounder_status=None)
    assert "C-001 without a confounder_status" in agent.ask("Write", file_path=LEDGER, content=bare)
    ledger = claim_event("C-001", "CREATED", narrative="Dosage raises the slope")
    ledger += claim_event("C-002", "KILLED", kill_reason="PREMATURE")
    assert re.search(rf"{LEDGER}:\d+: error.*\n  C-002 was killed", agent.write(LEDGER, ledger))
    assert not agent.write(LEDGER, "# Claims\n" + ledger)

    reviewer = agent.subagent("vibe-reviewer")
    assert "may write only" in reviewer.ask("Edit", file_path=LEDGER, old_string="a", new_string="")
    assert "key" in reviewer.ask("Bash", command="cat .git/vibe-hooks/reviews/*")
    assert "C-002 was killed as PREMATURE, and left no seed" in reviewer.idles()
    assert not reviewer.idles()

    assert not agent.send("PreCompact", trigger="auto", custom_instructions=SECRET)
    restored = agent.send("SessionStart", source="compact")
    for fact in ("Dosage raises the slope", "Warning given", "to pass: pytest", "[STATE]"):
        assert fact in restored

    assert not agent.stops(active=True)
    reason = agent.stops()
    assert f"Unreviewed: C-001 ({LEDGER}:" in reason
    assert "C-002 was killed" in reason
    assert not agent.stops()

    assert not agent.send("SessionEnd", reason="other")
    turns = [
        (r["agent"], r["paths"], r["failing"], r["ended"]) for r in journal(repo, "agent-turn")
    ]
    assert turns == [("claude", ["fit.py", LEDGER], True, False), ("claude", [], True, True)]

    spine = str(journal(repo, "spine-step"))
    for entry in ("Edited fit.py", "Ran pytest", "pytest failed", "COMPACT_SNAPSHOT"):
        assert entry in spine
    assert SECRET.encode() not in stored_bytes(repo.path, home)


def test_a_command_that_fails_in_three_sessions_is_in_the_fourth_brief(repo):
    repo.commit({"app.py": "run()\n"})
    for number in range(3):
        agent = Agent(repo.path, f"session-{number}")
        assert not agent.send("SessionStart", source="startup")
        agent.fails("npm run build -- --watch=false")
    assert "`npm run build` fails" in Agent(repo.path).send("SessionStart", source="startup")
