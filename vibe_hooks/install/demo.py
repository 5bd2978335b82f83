"""A scratch repository in which real hooks see two weeks of invented work."""

import site
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from vibe_hooks import clock
from vibe_hooks.errors import VibeError
from vibe_hooks.git import scratch
from vibe_hooks.git.process import environment
from vibe_hooks.git.repository import decode
from vibe_hooks.install.native import setup as native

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


class DemoCommit(NamedTuple):
    """An invented commit, which writes one file."""

    minutes_ago: int
    subject: str
    path: str
    content: str


def earlier_days() -> Iterator[DemoCommit]:
    """Steady work: each commit adds a function."""
    for kind, days in _FEATURES.items():
        content = f'"""The shop\'s {kind}."""\n'
        for number, (name, body) in enumerate(_ACTIONS.items()):
            content += f"\n\ndef {name}(store, key):\n    {body.format(kind=kind)}\n"
            age = days * 24 * 60 - number * (32 + days % 4 * 6)
            yield DemoCommit(age, f"feat({kind}): add {name}", f"shop/{kind}.py", content)


def today() -> Iterator[DemoCommit]:
    """The same line three times, and the third is back where the first was."""
    first = 'token["expires"] < time.time()'
    for age, subject, check in (
        (34, "feat(tokens): let tokens expire", first),
        (17, "fix(tokens): compare in milliseconds", 'token["expires"] < time.time() * 1000'),
        (0, "fix(tokens): expiry again", first),
    ):
        yield DemoCommit(age, subject, "shop/tokens.py", _TOKENS.format(check=check))


class Scratch:
    """The demo's repository. It has its own HOME, so the user's config and hooks play no part."""

    def __init__(self, folder: str) -> None:
        home, self.root = Path(folder, "home"), Path(folder, "shop")
        home.mkdir()
        self.root.mkdir()
        (home / ".gitconfig").write_text(_CONFIG, "utf-8")
        inherited = environment(in_hook=False)
        self._env = {name: inherited[name] for name in inherited if not name.startswith(_FOREIGN)}
        self._env |= {
            "HOME": str(home),
            "USERPROFILE": str(home),
            "GIT_CONFIG_NOSYSTEM": "1",
            "PYTHONUSERBASE": site.getuserbase(),
        }
        self._now = int(clock.now())
        self._repo = scratch.create(str(self.root), self._env)
        native.install(self._repo)

    def commit(self, step: DemoCommit) -> str:
        """Return what the hooks said."""
        path = self.root / step.path
        path.parent.mkdir(exist_ok=True)
        path.write_text(step.content, "utf-8")
        time = self._now - step.minutes_ago * clock.MINUTE
        return scratch.commit_all(self._repo, step.subject, time, self._env)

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
