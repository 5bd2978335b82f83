"""`status` and `rewind`."""

import os
import random
import subprocess
import sys

import pytest

from tests.history.work import Work, source


@pytest.fixture
def stuck(repo):
    """Three attempts that end five minutes ago; the second also makes a file."""
    work = Work(repo, days_ago=20 / 1440).begin({"app.py": source(), "other.py": "x = 1\n"})
    work.base = repo.head()
    work.attempt(1)
    repo.write({"pkg/extra.py": "y = 1\n"})
    work.attempt(2)
    assert "spiral" in work.attempt(3)
    return work


def files(repo):
    paths = (path for path in repo.path.rglob("*") if path.is_file() or path.is_symlink())
    names = {path.relative_to(repo.path).as_posix(): path for path in paths}
    return {
        name: (path.lstat().st_mode, os.readlink(path) if path.is_symlink() else path.read_bytes())
        for name, path in names.items()
        if not name.startswith((".git/", ".vibe-check/"))
    }


def test_status_shows_each_attempt_and_the_session(stuck, repo):
    repo.vibe("session", "start", "--level", 2)
    found = repo.json("status")
    spiral = found["spiral"]
    assert (spiral["kind"], spiral["base"]) == ("behaviour", stuck.base)
    assert spiral["paths"] == ["app.py", "pkg/extra.py"]
    assert [each["subject"] for each in spiral["attempts"]] == ["try 1", "try 2", "try 3"]
    assert "-timeout = 2\n+timeout = 3" in spiral["attempts"][2]["diff"]
    assert (found["session"]["level"], found["push"]["stopped"]) == (2, False)
    note = repo.vibe("status", "--note").stdout
    assert all(text in note for text in ("try 1", "+ timeout = 2", "did not work"))


def test_status_says_what_would_stop_a_push(stuck, repo):
    repo.write({".vibe-check/config.toml": "[push]\nstop_on_spiral = true\n"})
    assert [stop["id"] for stop in repo.json("status")["push"]["stops"]] == ["spiral"]
    assert "A push would be stopped" in repo.vibe("status").stdout


def test_without_an_open_spiral_nothing_is_shown_or_rewound(repo):
    assert repo.json("status")["spiral"] is None  # not even a commit
    work = Work(repo, days_ago=1).begin()
    for value in (1, 2, 3):
        work.attempt(value)
    assert repo.json("status")["spiral"] is None
    assert repo.vibe("status", "--note").stdout == ""
    for option in ("--yes", "--undo"):
        assert repo.vibe("rewind", option, check=False).returncode == 2
    assert repo.status() == ""


def test_a_false_alarm_is_no_open_spiral(stuck, repo):
    repo.vibe("mute", "pkg/extra.py", "--wrong")
    assert repo.json("status")["spiral"] is None


def test_rewind_changes_the_spirals_files_alone_and_undo_restores_all(stuck, repo):
    repo.write({"app.py": "staged\n", "other.py": "unsaved\n", "new.txt": "untracked\n"})
    repo.git("add", "app.py")
    repo.write({"app.py": "unsaved\r\n"})
    (repo.path / "app.py").chmod(0o755)
    before, head, index = files(repo), repo.head(), repo.git("ls-files", "-s").stdout
    refused = repo.vibe("rewind", check=False)
    assert (refused.returncode, files(repo)) == (2, before)
    assert "restore  app.py  (has uncommitted changes)\n  delete   pkg/extra.py" in refused.stdout

    repo.vibe("rewind", "--yes")
    assert repo.git("diff", "--name-only", stuck.base).stdout == "other.py\n"
    assert files(repo).keys() == {"app.py", "other.py", "new.txt"}
    assert (repo.head(), repo.git("ls-files", "-s").stdout) == (head, index)
    assert "already" in repo.vibe("rewind", "--yes").stdout

    repo.write({"app.py": "a fresh start\n"})
    folder = repo.vibe("rewind", "--undo").stdout.split(" kept in ")[1].strip()
    assert files(repo) == before
    assert (repo.path / folder / "app.py").read_text() == "a fresh start\n"


def test_rewind_names_other_commits_whose_changes_go_too(stuck, repo):
    changed = source(line5="timeout = 3", line19="new = 1")
    stuck.commit({"app.py": changed}, "feat: add a field", minutes=1)
    assert "feat: add a field" in repo.vibe("rewind", check=False).stdout


def test_rewind_writes_as_a_checkout_would_and_follows_no_link(stuck, repo, tmp_path):
    outside = tmp_path / "outside"
    outside.write_text("theirs\n")
    repo.git("config", "core.autocrlf", "true")
    (repo.path / "app.py").unlink()
    (repo.path / "app.py").symlink_to(outside)
    repo.vibe("rewind", "--yes")
    assert (repo.path / "app.py").read_bytes() == source().replace("\n", "\r\n").encode()
    repo.vibe("rewind", "--undo")
    assert ((repo.path / "app.py").readlink(), outside.read_text()) == (outside, "theirs\n")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("answer", "changed"), [(b"n\n", False), (b"y\n", True)])
def test_rewind_asks_on_a_terminal(stuck, repo, answer, changed):
    ours, theirs = os.openpty()
    os.write(ours, answer)
    argv = [sys.executable, "-P", "-m", "vibe_hooks", "rewind"]
    subprocess.run(argv, cwd=repo.path, stdin=theirs, capture_output=True, check=True)
    os.close(ours), os.close(theirs)
    assert bool(repo.status()) == changed


# A timer would mostly strike during start-up. This kills at the Nth thing done to a file.
KILLED = """
import os, sys
from vibe_hooks.cli.main import run
left = [int(sys.argv[1])]
def audit(event, args):
    if event == "open" and "rewinds" in str(args[0]) or event.startswith(("os.", "shutil.")):
        if left[1:] or "rewinds" in str(args):
            left[:] = left[0] - 1, "begun"
            if left[0] < 0:
                os._exit(9)
sys.addaudithook(audit)
sys.exit(run(sys.argv[2:]))
"""


@pytest.mark.parametrize("seed", range(int(os.environ.get("FUZZ_FACTOR", 1))))
def test_a_kill_at_any_moment_loses_nothing(stuck, repo, seed):
    chance, kills = random.Random(seed), 0

    def run(*args, killed_at=None):
        argv = [sys.executable, "-P", "-c", KILLED, killed_at or 10**6, "rewind", *args]
        return repo.run(*argv, check=False).returncode

    for number in range(8):
        repo.write({"app.py": f"unsaved {number}\n", "pkg/extra.py": f"also {number}\n"})
        before = files(repo)
        kills += run("--yes", killed_at=chance.randrange(1, 75)) == 9
        assert files(repo).keys() <= before.keys()
        assert chance.random() < 0.5 or run("--yes") == 0
        if files(repo) != before and run("--undo", killed_at=chance.randrange(1, 75)) == 9:
            kills += 1
            assert run("--undo") == 0
        assert files(repo) == before
    assert kills >= 4
