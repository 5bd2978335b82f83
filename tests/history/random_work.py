"""Seeded random git operations. The same seed makes the same commits, with hooks or without."""

import json
import random
import re

from tests.sandbox import Repo, dated
from vibe_hooks.git.repository import Repository
from vibe_hooks.settings import SpiralSettings
from vibe_hooks.store.cache import STATES, Cache

SUBJECTS = ("work {}", "work {}", "fix: parser {}", "try {} again", "feat: add part {}")
FILES = ("a.py", "b.py", "c.py")


class RandomWork:
    """`run_git(tree, args, env)` runs each operation that may call a hook."""

    def __init__(self, repo, seed, start, *, trees=1, minutes=(1, 3, 8, 25, 70), run_git=None):
        self.chance = random.Random(seed)
        self.now = start
        self.minutes = minutes
        self.serial = 0
        self.run_git = run_git or (lambda tree, args, env: tree.git(*args, env=env, check=False))
        files = {name: "".join(f"{name[0]}{n} = old({n})\n" for n in range(12)) for name in FILES}
        repo.commit(files, "start", at=start - 30 * 86400)
        self.trees = [repo]
        for number in range(1, trees):
            path = repo.path.with_name(f"{repo.path.name}-{number}")
            repo.git("worktree", "add", "-q", "-b", f"tree-{number}", path)
            self.trees.append(Repo(path))
        self.tree = repo

    def git(self, *args):
        return self.run_git(self.tree, args, dated(self.now))

    def operate(self):
        """Do one operation, and return its name and git's last answer."""
        self.now += self.chance.choice(self.minutes) * 60
        self.tree = self.chance.choice(self.trees)
        weights = {"commit": 10, "amend": 3, "recommit": 2, "rename": 1, "switch": 2, "merge": 2}
        weights |= {"rebase": 1, "pick": 1, "revert": 1}
        (name,) = self.chance.choices(list(weights), list(weights.values()))
        return name, getattr(self, name)()

    def edit(self):
        path = self.chance.choice(sorted(self.tree.path.glob("*.py"))[:2])
        lines = path.read_text().splitlines(keepends=True)
        first = min(self.chance.choice([1, 1, 1, 6, 10]), len(lines))
        self.serial += 1
        new = [f"v{self.serial}_{n} = new()\n" for n in range(self.chance.choice([0, 1, 1, 1, 3]))]
        lines[first : first + self.chance.choice([0, 1, 1, 2])] = new
        path.write_text("".join(lines))

    def commit(self, *options):
        self.edit()
        subject = self.chance.choice(SUBJECTS).format(self.serial)
        return self.git("commit", "-qa", "--allow-empty", "-m", subject, *options)

    def is_at_start(self):
        """The first commit stays as it is, so that there are always files to edit."""
        return self.git("rev-parse", "HEAD~").returncode != 0

    def amend(self):
        return None if self.is_at_start() else self.commit("--amend")

    def recommit(self):
        self.git("reset", "-q", self.chance.choice(["--soft", "--hard"]), "HEAD~")
        return self.commit()

    def rename(self):
        old = self.chance.choice(sorted(self.tree.path.glob("*.py"))).name
        self.serial += 1
        self.git("mv", old, f"{old[0]}{self.serial}.py")
        return self.git("commit", "-qm", f"rename {old}")

    def other_branch(self):
        names = self.git("for-each-ref", "--format=%(refname:short)", "refs/heads").stdout.split()
        return self.chance.choice(names)

    def switch(self):
        self.serial += 1
        target = (
            ["-c", f"topic-{self.serial}"] if self.chance.random() < 0.5 else [self.other_branch()]
        )
        return self.git("switch", "-q", *target)

    def or_abort(self, operation, *args):
        done = self.git(operation, "-Xtheirs", *args)
        if done.returncode:
            self.git(operation, "--abort")
        return done

    def merge(self):
        return self.or_abort("merge", "--no-ff", "-m", "merge", self.other_branch())

    def rebase(self):
        return self.or_abort("rebase", self.other_branch())

    def pick(self):
        return self.or_abort("cherry-pick", self.other_branch())

    def revert(self):
        return None if self.is_at_start() else self.or_abort("revert", "--no-edit", "HEAD")


def detector_state(tree):
    """The detector's state at HEAD, from the cache as it stands."""
    head = tree.head()
    with Cache(Repository.at(str(tree.path)), SpiralSettings()) as cache:
        state = cache.get(STATES, [head])[head]
    # Attempts past the hour can no longer be part of a spiral.
    now = int(tree.git("log", "-1", "--format=%ct").stdout)
    return json.dumps([trail for trail in state if now - trail["attempts"][-1][0] < 3600])


def assert_equals_a_rebuild(tree, now):
    def answers():
        file = sorted(tree.path.glob("*.py"))[0].name
        commands = (["report", f"--until=@{now}"], ["timeline", file])
        return [detector_state(tree), *(tree.json(*command) for command in commands)]

    incremental = answers()
    tree.vibe("rebuild")
    assert answers() == incremental


def blamed_stability(tree, now):
    """By git alone: of the lines added one to seven days ago, the share that blame still finds."""
    added = {}
    log = tree.git("log", "--no-merges", "-M", "--numstat", "--format=@%H %at").stdout
    for entry in log.split("@")[1:]:
        id, time = entry.split()[:2]
        if 86400 < now - int(time) <= 7 * 86400:
            added[id] = sum(map(int, re.findall(r"^(\d+)\t", entry, re.MULTILINE)))
    # A merge can keep a file under two names, and blame then credits one line twice.
    blamed = {
        tuple(line.split()[:3])
        for name in tree.git("ls-files").stdout.split()
        for line in tree.git("blame", "-lsfn", "--root", name).stdout.splitlines()
    }
    total = sum(added.values())
    return sum(id in added for id, _, _ in blamed) / total if total else None
