"""The commands that overwrite a user's files, killed at random moments."""

import os
import random
import signal
import subprocess
import sys
import time

import pytest

from tests.history.stuck import BROKEN, cart, files, get_stuck

SEEDS = range(int(os.environ.get("FUZZ_FACTOR", 1)))
# A timer would mostly strike during start-up. This kills at the Nth thing done to a file after the
# first copy is begun, and takes the guard process along.
KILLED = """
import os, subprocess, sys
from vibe_hooks.cli.main import run
left, begun, children = int(sys.argv[1]), False, []
start = subprocess.Popen.__init__
def remember(self, *args, **options):
    start(self, *args, **options)
    children.append(self)
subprocess.Popen.__init__ = remember
def audit(event, args):
    global left, begun
    begun = begun or (event == "os.mkdir" and "draft-" in str(args[0]))
    if begun and (event == "open" or event.startswith(("os.", "shutil."))) and left >= 0:
        left -= 1
        if left < 0:
            for child in children:
                child.kill()
            os._exit(9)
sys.addaudithook(audit)
sys.exit(run(sys.argv[2:]))
"""


def was_killed(repo, step, *args):
    done = repo.run(sys.executable, "-P", "-c", KILLED, step, *args, check=False)
    assert done.returncode in (0, 9), done.stderr
    return done.returncode == 9


def add_unsaved_work(repo, number):
    repo.write({"cart.py": cart(BROKEN[3], first="#" * (number + 1))})
    return files(repo)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_killed_rewind_undo_or_restore_loses_nothing(repo, seed):
    chance, kills = random.Random(seed), 0
    get_stuck(repo)
    for number in range(5):
        before = add_unsaved_work(repo, number)
        kills += was_killed(repo, chance.randrange(45), "rewind", "--yes")
        assert files(repo).keys() <= before.keys()
        repo.vibe("rewind", "--yes")
        again = ["rewind", "--undo"]
        if number == 4:
            again = ["restore", repo.json("restore")["kept"][-1]["id"]]
        if was_killed(repo, chance.randrange(35), *again):
            kills += 1
            repo.vibe(*again, check=False)  # it may have been killed after its last step
        assert files(repo) == before
    assert kills >= 4


@pytest.mark.parametrize("seed", SEEDS)
def test_after_a_killed_compare_the_next_command_puts_the_files_back(repo, seed):
    chance, disturbed = random.Random(seed), 0
    get_stuck(repo)
    repo.write({"other.py": "unsaved\n"})
    for number in range(4):
        before = add_unsaved_work(repo, number)
        was_killed(repo, chance.randrange(10, 120), "compare", "--", "git", "version")
        disturbed += files(repo) != before
        repo.vibe("status")
        assert files(repo) == before
    assert disturbed


@pytest.mark.skipif(sys.platform == "win32", reason="signals a process group")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_compare_that_is_signalled_puts_the_files_back_by_itself(repo, tmp_path, name):
    before, running = files(get_stuck(repo)), tmp_path / "running"
    check = ["sh", "-c", f"touch '{running}'; sleep 60"]
    argv = [sys.executable, "-P", "-m", "vibe_hooks", "compare", "--", *check]
    with subprocess.Popen(argv, cwd=repo.path, start_new_session=True) as process:
        while process.poll() is None and not running.exists():
            time.sleep(0.02)
        assert files(repo) != before
        os.killpg(process.pid, getattr(signal, name))
    deadline = time.monotonic() + 30
    while name == "SIGKILL" and repo.status() and time.monotonic() < deadline:
        time.sleep(0.05)
    assert files(repo) == before
