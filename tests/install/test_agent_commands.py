"""The committed hook commands, in every shell that a client may hand them to."""

import json
import shutil

import pytest

from tests.agent.dialects import ClaudeCode, Codex, Copilot, Cursor, Gemini
from tests.install.scenes import path_with_only, script, tool
from vibe_hooks.adapters.catalog import setup_of

SHELLS = {
    "sh": ["-c"],
    "bash": ["-c"],
    "zsh": ["-fc"],
    "fish": ["--no-config", "-c"],
    "pwsh": ["-NoProfile", "-NonInteractive", "-Command"],
}
CLIENTS = [ClaudeCode(), Codex(), Gemini(), Copilot(), Cursor()]
QUIET_PWSH = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}


def command_of(agent, event=None):
    entries = setup_of(agent).files[0].entries
    event = event or next(name for name in entries if name.lower() in ("pretooluse", "beforetool"))
    (handler,) = entries[event].get("hooks", [entries[event]])
    return handler.get("command") or handler["powershell"]


def forbidden_edit(client, repo):
    path = str(repo.path / ".vibe-science/schemas/a.json")
    return json.dumps(client.will(*client.editing(path, "1", "2")) | {"cwd": str(repo.path)})


@pytest.fixture
def bare_path(tmp_path):
    return path_with_only(tmp_path / "bin", "git", "sh", "cat", "dirname") | QUIET_PWSH


@pytest.mark.parametrize("shell", SHELLS)
def test_a_command_works_with_vibe_hooks_and_is_harmless_without(repo, bare_path, shell):
    start = [tool(shell), *SHELLS[shell]]

    def run(client):
        event = forbidden_edit(client, repo)
        return repo.run(*start, command_of(client.hook), env=bare_path, stdin=event)

    said = [(done.stdout, done.stderr) for done in map(run, CLIENTS)]
    assert said == [("", "")] * 4 + [("{}", "")]
    repo.vibe("install", "--agent", "cursor")  # any agent brings the launcher
    for client in CLIENTS:
        assert "read-only" in client.refused(json.loads(run(client).stdout))


@pytest.mark.parametrize("shell", SHELLS)
def test_only_a_teams_event_passes_an_exit_status_on(repo, bare_path, tmp_path, shell):
    script(tmp_path / "bin/vibe-hooks", 'echo "$@"; exit 2')
    for event, status in (("PreToolUse", 0), ("TaskCompleted", 2)):
        line = command_of("claude", event)
        done = repo.run(tool(shell), *SHELLS[shell], line, env=bare_path, check=False)
        assert (done.returncode, done.stdout) == (status, "hook claude\n")


def test_a_linked_work_tree_and_odd_folder_names_find_the_launcher(repo, bare_path, tmp_path):
    repo.vibe("install", "--agent", "claude")
    repo.commit()
    main = tmp_path / "it's [a] $name"
    shutil.move(repo.path, main)
    repo.path = main
    repo.git("worktree", "add", "-q", "--detach", tmp_path / "side tree")
    event = forbidden_edit(ClaudeCode(), repo)
    env = bare_path | {"CLAUDE_PROJECT_DIR": str(tmp_path / "side tree")}
    for folder in (tmp_path, tmp_path / "side tree"):
        done = repo.run("sh", "-c", command_of("claude"), env=env, stdin=event, cwd=folder)
        assert "deny" in done.stdout


def test_cursor_gets_json_from_claudes_command_and_while_we_are_off(repo, bare_path):
    as_guest = bare_path | {"CURSOR_VERSION": "3.0"}
    assert repo.run("sh", "-c", command_of("claude"), env=as_guest).stdout == "{}\n"
    assert repo.run("sh", "-c", command_of("cursor"), env={"VIBE_HOOKS": "0"}).stdout == "{}"
