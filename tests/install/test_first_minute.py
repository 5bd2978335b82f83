"""What `install` finds, offers and ends with."""

import json
import os
import subprocess

import pytest

from tests.sandbox import Repo


def offers(text):
    return [line.rpartition(" ")[2] for line in text.splitlines() if "install --agent" in line]


def claude_log(folder):
    message = {"role": "user", "content": "Mend it"}
    record = {"type": "user", "sessionId": "s", "uuid": "u", "parentUuid": None, "message": message}
    return json.dumps(record | {"cwd": str(folder), "timestamp": "2026-01-01T10:00:00Z"}) + "\n"


def test_agents_are_found_by_files_commits_and_logs_and_only_named(repo, home, tmp_path):
    Repo(home).write({".claude/projects/other/s.jsonl": claude_log(tmp_path)})
    assert offers(repo.vibe("install").stdout) == []
    repo.commit({"GEMINI.md": ""}, "Start\n\nCo-authored-by: Cursor <cursoragent@cursor.com>")
    Repo(home).write({".claude/projects/here/s.jsonl": claude_log(repo.path)})
    assert offers(repo.vibe("install").stdout) == ["claude", "gemini", "cursor"]
    assert repo.status() == ""
    repo.vibe("install", "--agent", "gemini")
    assert offers(repo.vibe("install").stdout) == ["claude", "cursor"]


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a terminal")
def test_at_a_terminal_each_agent_is_offered(repo):
    repo.write({"CLAUDE.md": "", "GEMINI.md": ""})
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"\nn\n")
    done = subprocess.run(
        ["vibe-hooks", "install"], cwd=repo.path, stdin=terminal, capture_output=True, text=True
    )
    os.close(keyboard)
    os.close(terminal)
    assert "Claude Code is used here (seen in CLAUDE.md). Set it up now?" in done.stderr
    assert (repo.path / ".claude/settings.json").exists()
    assert offers(done.stdout) == ["gemini"]
    assert not (repo.path / ".gemini").exists()


def test_it_ends_with_a_command_that_runs_as_printed(repo):
    assert repo.vibe("install").stdout.endswith("vibe-hooks demo\n")
    repo.commit({"app.py": "x = 1\n"})
    command = repo.vibe("install").stdout.rpartition("run: ")[2]
    assert "1 commit" in repo.run("sh", "-c", command).stdout
