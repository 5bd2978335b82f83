import shlex
import sys

import pytest

from vibe_hooks.git.repository import Repository
from vibe_hooks.sessions.records import recent_sessions
from vibe_hooks.sessions.trailer import add_level_trailer
from vibe_hooks.store.journal import Journal
from vibe_hooks.store.kinds import COMMAND_FAILURE

TRAILER = "Vibe-Level: 2"


@pytest.fixture
def repo(repo):
    hook = repo.path / ".git/hooks/prepare-commit-msg"
    python = shlex.quote(sys.executable)
    hook.parent.mkdir(exist_ok=True)
    repo.commit({".vibe-check/config.toml": "[session]\ntrailer = true\n"})
    hook.write_text(f'#!/bin/sh\nexec {python} -P -m vibe_hooks hook prepare-commit-msg "$@"\n')
    hook.chmod(0o755)
    return repo


def message(repo):
    return repo.git("log", "-1", "--format=%B").stdout.strip()


def test_it_joins_the_other_trailers_once(user):
    user.run("session", "start", "--level", 2)
    user.commit({}, "fix: a\n\n---\nbody", "--signoff")
    expected = f"fix: a\n\n---\nbody\n\nSigned-off-by: Dev <dev@example.com>\n{TRAILER}"
    assert message(user.repo) == expected
    user.commit({}, expected, "--amend")
    assert message(user.repo) == expected


@pytest.mark.parametrize("text", ["a\n\nvibe-level: 5", "fixup! start", "#12 a hash first"])
def test_messages_that_are_left_alone(user, text):
    user.run("session", "start", "--level", 2)
    user.commit({}, text)
    assert message(user.repo) == text


def test_it_needs_the_setting_and_an_open_session_with_a_level(user):
    assert message(user.repo) == "start"
    user.run("session", "start")
    user.commit({}, "no level")
    assert message(user.repo) == "no level"
    user.run("session", "abandon")
    user.run("session", "start", "--level", 2)
    user.commit({".vibe-check/config.toml": None}, "off")
    assert message(user.repo) == "off"


def test_never_on_a_pick_a_rebase_or_a_merge(user):
    repo = user.repo
    repo.git("switch", "-qc", "topic")
    first = user.commit({"a.py": "a\n"}, "first")
    user.commit({"b.py": "b\n"}, "second")
    repo.git("switch", "-q", "main")
    user.commit({"c.py": "c\n"}, "third")
    user.run("session", "start", "--level", 2)
    repo.git("cherry-pick", first)
    repo.git("rebase", "-q", "main", "topic")
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "-m", "merged", "topic")
    repo.git("commit", "-q", "--amend", "--no-edit")
    assert "Vibe-Level" not in repo.git("log", "--all").stdout


def test_an_empty_message_still_aborts_the_commit(user):
    user.run("session", "start", "--level", 2)
    done = user.repo.git("commit", "--allow-empty", check=False)
    assert "empty commit message" in done.stderr


def test_hooks_find_the_open_and_the_last_session_without_reading_the_journal(user, monkeypatch):
    for feature in ("older", "last"):
        user.run("session", "start", "--feature", feature, "--level", 2)
        user.run("session", "end")
        user.wait(1)
    user.run("session", "start", "--feature", "open", "--level", 4)
    user.run("session", "error", "--test", "test_login")
    repo = Repository.at(str(user.repo.path))
    Journal.of(repo).extend(COMMAND_FAILURE, [{"command": "pytest"}] * 3000)
    monkeypatch.delattr(Journal, "read")
    last, current = recent_sessions(repo)
    assert (last.feature, last.state) == ("last", "completed")
    assert (current.feature, current.state, len(current.errors)) == ("open", "active", 1)
    user.repo.write({"../message": "feat: more\n"})
    add_level_trailer(repo, str(user.repo.path.parent / "message"), "message")
    assert "Vibe-Level: 4" in (user.repo.path.parent / "message").read_text()
