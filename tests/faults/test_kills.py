"""Random git operations over three work trees, with the hooks killed at random moments."""

import contextlib
import os
import random
import signal
import subprocess
import time
from pathlib import Path

import pytest

from tests.history.random_work import RandomWork, assert_equals_a_rebuild
from tests.sandbox import Repo

OPERATIONS = 60
pytestmark = pytest.mark.skipif(not os.path.isdir("/proc/self"), reason="finds hooks in /proc")


def hooks_in(session):
    """Our Python processes that this git started."""
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            ours = os.getsid(int(process.name)) == session
            if ours and b"vibe_hooks.hooks.dispatch" in (process / "cmdline").read_bytes():
                yield int(process.name)


class Killer:
    def __init__(self, seed):
        self.chance = random.Random(seed)
        self.kills = 0

    def run_git(self, tree, args, env):
        pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
        git = subprocess.Popen(
            ["git", *args],
            cwd=tree.path,
            env=os.environ | env,
            text=True,
            start_new_session=True,
            **pipes,
        )
        deadly = self.chance.random() < 0.7
        while deadly and git.poll() is None:
            time.sleep(self.chance.uniform(0, 0.08))
            for pid in hooks_in(git.pid):
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, self.chance.choice([signal.SIGKILL, signal.SIGTERM]))
                    self.kills += 1
        stdout, stderr = git.communicate()
        return subprocess.CompletedProcess(args, git.returncode, stdout, stderr)


@pytest.mark.parametrize("seed", range(int(os.environ.get("FUZZ_FACTOR", 1))))
def test_killed_hooks_harm_nothing(repo, tmp_path, seed):
    start = int(time.time()) - 3 * 86400
    repo.vibe("install")
    killer = Killer(seed)
    work = RandomWork(repo, seed, start, trees=3, minutes=(1, 2, 5), run_git=killer.run_git)
    twin = RandomWork(Repo.create(tmp_path / "twin"), seed, start, trees=3, minutes=(1, 2, 5))
    journal, recorded = repo.path / ".git/vibe-hooks/journal.jsonl", b""
    repo.vibe("session", "start", "--level", "3")
    for _ in range(OPERATIONS):
        _, done = work.operate()
        twin.operate()
        assert work.tree.head() == twin.tree.head()  # the same id: the same content and message
        assert "could not run" not in (done.stderr if done else "")
        assert journal.read_bytes().startswith(recorded)
        recorded = journal.read_bytes()
    assert repo.git("for-each-ref").stdout == twin.trees[0].git("for-each-ref").stdout
    assert repo.git("fsck", "--no-dangling").stdout == ""
    assert repo.json("session", "status")["session"]["level"] == 3
    for tree in work.trees:
        tree.commit(at=work.now + 60)
        assert tree.status() == ""
        assert_equals_a_rebuild(tree, work.now + 86400)
    assert killer.kills >= 5
    print(f"{OPERATIONS} operations, {killer.kills} kills")
