"""A scratch repository in which real hooks see two weeks of invented work."""

import os
import site
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from vibe_hooks import clock
from vibe_hooks.errors import GitError, VibeError
from vibe_hooks.git.process import environment
from vibe_hooks.git.repository import Repository, decode
from vibe_hooks.install import native

_FOREIGN = ("GIT_", "VIBE_", "XDG_", "PRE_COMMIT", "SKIP")
_CONFIG = """\
[user]
name = Dev
email = dev@example.com
"""
_TOKENS = '''\
"""Access tokens."""

import time


def issue(user, lifetime):
    return {{"user": user, "expires": time.time() + lifetime}}


def is_expired(token):
    return {check}
'''
# What was built, and how many days ago. The week before gives the report its baseline.
_FEATURES = {
    "users": 12,
    "items": 11,
    "carts": 10,
    "orders": 9,
    "invoices": 8,
    "refunds": 3,
    "coupons": 2,
    "reviews": 1,
}
_ACTIONS = {
    "find": "return store.get({kind!r}, key)",
    "remove": "store.delete({kind!r}, key)",
    "history": "return sorted(store.versions({kind!r}, key))",
}


class Step(NamedTuple):
    minutes_ago: int
    subject: str
    path: str
    content: str


def earlier_days() -> Iterator[Step]:
    """Steady work: each commit adds a function."""
    for kind, days in _FEATURES.items():
        content = f'"""The shop\'s {kind}."""\n'
        for number, (name, body) in enumerate(_ACTIONS.items()):
            content += f"\n\ndef {name}(store, key):\n    {body.format(kind=kind)}\n"
            age = days * 24 * 60 - number * (32 + days % 4 * 6)
            yield Step(age, f"feat({kind}): add {name}", f"shop/{kind}.py", content)


def today() -> Iterator[Step]:
    """The same line three times, and the third is back where the first was."""
    first = 'token["expires"] < time.time()'
    for age, subject, check in (
        (34, "feat(tokens): let tokens expire", first),
        (17, "fix(tokens): compare in milliseconds", 'token["expires"] < time.time() * 1000'),
        (0, "fix(tokens): expiry again", first),
    ):
        yield Step(age, subject, "shop/tokens.py", _TOKENS.format(check=check))


class Scratch:
    """It has its own HOME, so the user's git config, hooks and learnings play no part."""

    def __init__(self, folder: str) -> None:
        home, self.root = Path(folder, "home"), Path(folder, "shop")
        home.mkdir()
        self.root.mkdir()
        (home / ".gitconfig").write_text(_CONFIG, "utf-8")
        # GitPython can only add to our own environment, and the demo is all that we run.
        for name in [name for name in os.environ if name.startswith(_FOREIGN)]:
            del os.environ[name]
        self._env = environment(in_hook=False) | {
            "HOME": str(home),
            "USERPROFILE": str(home),
            "GIT_CONFIG_NOSYSTEM": "1",
            "PYTHONUSERBASE": site.getuserbase(),
        }
        self._now = int(clock.now())
        self._git("init", "--quiet", "--template=", "--initial-branch=main")
        root = os.path.realpath(self.root)
        git_dir = os.path.join(root, ".git")
        native.install(Repository(root, git_dir, git_dir, self._env))

    def _git(self, *args: str, **variables: str) -> str:
        """Return git's stderr, which is where hooks speak."""
        try:
            import git
        except ImportError:  # GitPython looks for git as it loads
            raise GitError("cannot start git. Put it on PATH.") from None
        status, _, said = git.Git(self.root).execute(
            ["git", *args],
            env=self._env | variables,
            with_extended_output=True,
            with_exceptions=False,
        )
        if status:
            raise VibeError(f"the demo's git {args[0]} failed: {said}")
        return f"{said}\n" if said else ""

    def commit(self, step: Step) -> str:
        """Return what the hooks said."""
        path = self.root / step.path
        path.parent.mkdir(exist_ok=True)
        path.write_text(step.content, "utf-8")
        self._git("add", step.path)
        at = f"@{self._now - step.minutes_ago * clock.MINUTE} +0000"
        return self._git("commit", "-qm", step.subject, GIT_AUTHOR_DATE=at, GIT_COMMITTER_DATE=at)

    def report(self) -> str:
        result = subprocess.run(
            [sys.executable, "-P", "-m", "vibe_hooks", "report"],
            cwd=self.root,
            env=self._env | {"PYTHONIOENCODING": "utf-8"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
        )
        if result.returncode:
            raise VibeError(f"the demo's report failed: {decode(result.stderr).strip()}")
        return decode(result.stdout)
