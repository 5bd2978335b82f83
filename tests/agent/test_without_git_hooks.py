"""Gemini CLI runs no git hook, so its own hook does the commit's and the push's checks."""

import pytest

from tests.agent.dialects import Gemini, send
from tests.agent.player import LEDGER, SUBJECTS, journal
from tests.install.scenes import new_git

GEMINI = Gemini()
CLAIM = "## C-001\n- **Text:** Dosage raises it by 3.1%\n- **Status:** VERIFIED\n"


@pytest.fixture(autouse=True)
def pushed_once(repo, tmp_path, monkeypatch):
    monkeypatch.chdir(repo.path)
    repo.git("init", "-q", "--bare", tmp_path / "hub.git")
    repo.git("remote", "add", "origin", tmp_path / "hub.git")
    repo.commit({"README.md": "App\n"})
    repo.git("push", "-qu", "origin", "main")


def refusal(line, **fields):
    reply = send(GEMINI, GEMINI.will("run_shell_command", {"command": line}) | fields)
    return GEMINI.refused(reply) if reply else ""


def commits(repo, files, subject):
    line = "git commit -am Next"
    assert not refusal(line)
    repo.commit(files, subject)
    reply = send(GEMINI, GEMINI.ran(line, "1 file changed", 0))
    return GEMINI.told(reply) if reply else ""


@pytest.mark.parametrize(
    "line",
    [
        "git push",
        "git push -u origin HEAD",
        "git push -f -o ci.skip origin +main:refs/heads/other",
        "git push origin clean main",
        'git push origin "$(git branch --show-current)"',
        "git push --all",
        "git push --tags",
        "git push origin 'refs/heads/*:refs/heads/*'",
        "git push origin clean",
        "git push origin :main",
        "git push --dry-run",
        "git push --no-verify",
    ],
)
def test_a_push_is_stopped_just_when_gits_own_hook_stops_it(repo, line):
    repo.git("branch", "clean")
    repo.commit({LEDGER: CLAIM})
    repo.git("tag", "-am", "First", "v1")
    ours = refusal(line)
    repo.vibe("install")
    gits = repo.run("sh", "-c", line, check=False).stderr
    assert ("is stopped" in ours) == ("is stopped" in gits)
    assert ("C-001" in ours) == ("C-001" in gits)


def test_a_push_is_found_in_its_folder_and_refused_each_time(repo):
    repo.commit({LEDGER: CLAIM})
    for line in (f"cd {repo.path.name} && git push 2>&1 | tail", f"git -C {repo.path.name} push"):
        assert "Gate D1 fails" in refusal(line, cwd=str(repo.path.parent))
    assert not refusal("echo git push")


def test_a_push_is_found_behind_any_wrapper_or_alias(repo):
    repo.commit({LEDGER: CLAIM})
    repo.git("config", "alias.up", "push origin")
    repo.git("config", "alias.ship", "!git status && git up")
    pushing = (
        "rtk git push",
        "op run -- git push",
        "direnv exec . /usr/bin/git -C . push origin main",
        "command git push",
        "hub push",
        "eval 'git push'",
        "pwsh -NoProfile -Command 'git push'",
        "nix develop -c bash -lc 'git push'",
        "git up main",
        "git ship",
    )
    assert [line for line in pushing if "Gate D1 fails" not in refusal(line)] == []
    harmless = (
        "man git push",
        "grep -r 'git push' .",
        "git commit -m 'git push'",
        "git stash push",
    )
    assert [line for line in harmless if refusal(line)] == []
    assert not refusal("VIBE_BYPASS=draft op run -- git push")


def test_a_bypass_is_recorded_and_said_afterwards(repo):
    repo.commit({LEDGER: CLAIM})
    line = "VIBE_BYPASS='a draft' git push"
    assert not refusal(line)
    assert [record["reason"] for record in journal(repo, "bypass")] == ["a draft"]
    assert "bypassed" in GEMINI.told(send(GEMINI, GEMINI.ran(line, "", 0)))


@new_git
def test_a_bypass_is_left_to_a_hook_in_gits_config(repo):
    repo.vibe("install")
    repo.commit({LEDGER: CLAIM})
    assert not refusal("VIBE_BYPASS=draft git push")
    repo.git("-c", "core.hooksPath=", "push", env={"VIBE_BYPASS": "draft"})
    assert len(journal(repo, "bypass")) == 1


def test_a_commit_cannot_ride_along_with_its_push(repo):
    line = "git add -A && git commit -m Claim && git push"
    assert not refusal(line)
    repo.write({LEDGER: CLAIM})
    assert "as a command of its own" in refusal(line)


def test_a_commit_gets_its_warning_and_its_findings(repo):
    replies = [
        commits(repo, {"app.py": f"size = scale({number})\n"}, subject)
        for number, subject in enumerate(SUBJECTS)
    ]
    (warning,) = filter(None, replies)
    assert warning.startswith("vibe-hooks: spiral")
    assert "this commit brought in" in commits(repo, {LEDGER: CLAIM}, "Add a claim")
    assert "this commit brought in" not in commits(repo, {"notes.md": "More\n"}, "Add notes")
