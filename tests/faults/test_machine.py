"""Whatever state the machine or the cache is in, the commit goes through and we still warn."""

import json
import os
import random
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.history.work import Work, source
from tests.sandbox import Repo
from vibe_hooks.git.repository import Repository
from vibe_hooks.settings import SpiralSettings
from vibe_hooks.store.cache import STATES, Cache


def cache_files(repo):
    return list(repo.path.glob(".vibe-check/cache/*/*"))


def scribble(file):
    content = bytearray(file.read_bytes())
    chance = random.Random(0)
    for index in range(10, len(content), 7):
        content[index] = chance.randrange(256)
    file.write_bytes(content)


DAMAGE = {
    "garbage": lambda file: file.write_bytes(b"not a table" * 99),
    "empty": lambda file: file.write_bytes(b""),
    "truncated": lambda file: file.write_bytes(file.read_bytes()[:-9]),
    "scribbled": scribble,
    "deleted": lambda file: shutil.rmtree(file.parents[2], ignore_errors=True),
    "no-ignore-file": lambda file: (file.parents[1] / ".gitignore").unlink(missing_ok=True),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_cache_is_rebuilt(work, repo, damage):
    work.attempt(1)
    work.attempt(2)
    whole = repo.json("timeline", "app.py")
    assert cache_files(repo)
    for file in cache_files(repo):
        DAMAGE[damage](file)
    assert repo.json("timeline", "app.py") == whole
    repo.write({"app.py": source(line5="timeout = 3")})
    assert work.git("commit", "-qam", "again").startswith("vibe-hooks: spiral in app.py:5, 3rd")
    assert repo.status() == ""
    assert work.attempt(4).count("\n") == 1
    assert Cache(Repository.at(str(repo.path)), SpiralSettings()).get(STATES, [repo.head()])


def with_mounts(repo, mounts, script):
    """Run a script where these mounts exist. Root ignores permissions, but not a mount."""
    alone = ["unshare", "--user", "--map-root-user", "--mount", "sh", "-ec"]
    if not shutil.which("unshare") or repo.run(*alone, mounts, check=False).returncode:
        pytest.skip("cannot mount a file system here")
    return repo.run(*alone, f"{mounts}\n{script}")


THREE_ATTEMPTS = 'for n in 1 2 3; do echo "x = $n" > app.py; git commit -qam "try $n"; done'


@pytest.mark.parametrize(
    "mounts",
    [
        "mount --bind .vibe-check .vibe-check; mount -o remount,bind,ro .vibe-check",
        "mount -t tmpfs -o size=8k none .vibe-check/cache; mount -t tmpfs -o size=4k none "
        ".git/vibe-hooks; cat /dev/zero > .git/vibe-hooks/x || :",
    ],
    ids=["read-only", "full"],
)
def test_a_disk_that_cannot_be_written(work, repo, mounts):
    work.commit({})
    amend = 'echo "x = 4" > app.py; git commit -qa --amend -m last; git status --porcelain'
    done = with_mounts(
        repo, f"exec 3>&2 2>/dev/null; {mounts}; exec 2>&3", f"{THREE_ATTEMPTS}; {amend}"
    )
    assert done.stderr.startswith("vibe-hooks: spiral in app.py:1, 3rd attempt")
    assert "4th attempt" in done.stderr
    assert done.stdout == ""
    assert repo.git("log", "-1", "--format=%s").stdout == "last\n"


def test_a_file_in_the_place_of_our_folders(work, repo):
    shutil.rmtree(repo.path / ".git/vibe-hooks", ignore_errors=True)
    repo.write({".vibe-check": "a file", ".git/vibe-hooks": "a file"})
    assert "3rd attempt" in [work.attempt(value) for value in (1, 2, 3)][-1]


def test_no_home_a_c_locale_and_only_git_on_the_path(work, repo, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/git").symlink_to(shutil.which("git"))
    identity = ["-c", "user.name=Zoë", "-c", "user.email=dev@example.com"]
    for value in (1, 2, 3):
        repo.write({"é.py": f"x = {value}\n"})
        repo.git("add", "-A")
        bare = ["env", "-i", f"PATH={tmp_path / 'bin'}", "LC_ALL=C", "git", *identity]
        said = repo.run(*bare, "commit", "-qm", "fix: réessai, still wrong").stderr
    assert "spiral in é.py:1" in said
    assert "réessai" in said
    repo.run("env", "-i", f"PATH={tmp_path / 'bin'}", "/bin/sh", "-c", said.rpartition("? ")[2])


def test_a_closed_terminal(work, repo):
    work.attempt(1)
    work.attempt(2)
    repo.write({"app.py": source(line5="timeout = 3")})
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(["git", "commit", "-qam", "three"], cwd=repo.path, stderr=writer)
    os.close(writer)
    assert (done.returncode, repo.status()) == (0, "")


@pytest.mark.parametrize("option", ["--object-format=sha256", "--ref-format=reftable"])
def test_newer_repository_formats(tmp_path, repo, option):
    if repo.git("init", option, tmp_path / "new", check=False).returncode:
        pytest.skip(f"this git has no {option}")
    work = Work(new := Repo(tmp_path / "new")).begin()
    work.attempt(1)
    work.attempt(2, "--amend")
    assert "3rd attempt" in work.attempt(3)
    assert [warning["commit"] for warning in new.json("replay")["warnings"]] == [new.head()]
    assert new.json("report")["commits"] == 2
    assert new.vibe("doctor").returncode == 0
    work.git("switch", "-c", "picked", "HEAD~")
    assert "spiral" not in work.git("cherry-pick", "main")


def test_sixteen_work_trees_commit_at_once(work, repo, tmp_path):
    for number in range(16):
        repo.git("worktree", "add", "-q", tmp_path / f"tree-{number}")

    def spiral(number):
        own = Work(Repo(tmp_path / f"tree-{number}"))
        return [own.attempt(f"{number}.{n}", *["--amend"][:n]) for n in range(3)]

    with ThreadPoolExecutor(16) as pool:
        said = list(pool.map(spiral, range(16)))
    assert [[text[:33] for text in each] for each in said] == [
        ["", "", "vibe-hooks: spiral in app.py:5, 3"]
    ] * 16
    lines = (repo.path / ".git/vibe-hooks/journal.jsonl").read_text().splitlines()
    steps = [record for record in map(json.loads, lines) if record["kind"] == "steps"]
    assert len({record["commit"] for record in steps}) == len(steps) == 32


def test_a_torn_or_unknown_journal_line_loses_nothing_else(work, repo):
    work.attempt(1)
    work.attempt(2, "--amend")
    with open(repo.path / ".git/vibe-hooks/journal.jsonl", "ab") as journal:
        journal.write(b'{"v":2,"kind":"amend"}\n{"v":1,"kind":"new"}\n\xff\0\n["amend"]\n')
        journal.write(b'{"v":1,"kind":"mute","attempts":[1,[{}]]}\n')
        journal.write(b'{"v":1,"kind":"amend","commit":1,"key":[],"path":{},"time":"",')
        journal.write(b'"chains":1,"runs":1,"rewrite":1}\n')
        journal.write(b'{"v":1,"kind":"amend"}\n{"v":1,"kind":"mute"}\n{"v":1,"kind":"mute","pa')
    shutil.rmtree(repo.path / ".vibe-check")
    assert "3rd attempt" in work.attempt(3)
    repo.vibe("mute", "app.py")
    assert work.attempt(4) == ""
