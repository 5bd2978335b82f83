"""A scratch repository in which real hooks see two weeks of invented work."""

import os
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


def issue(user, lifetime=None):
    if lifetime is None:
        return {{"user": user, "expires": None}}
    return {{"user": user, "expires": time.time() + lifetime}}


def is_expired(token):
    return {check}
'''
_TESTS = """\
import unittest

from shop.tokens import is_expired, issue


class Expiry(unittest.TestCase):
    def test_fresh(self):
        self.assertFalse(is_expired(issue("ada", 60)))

    def test_old(self):
        self.assertTrue(is_expired(issue("ada", -60)))

    def test_permanent(self):
        self.assertFalse(is_expired(issue("ada")))
"""
#: The check, as arguments of Python.
CHECK = ("-m", "unittest", "test_tokens")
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
    """An invented commit."""

    minutes_ago: int
    subject: str
    files: dict[str, str]


def earlier_days() -> Iterator[DemoCommit]:
    """Steady work: each commit adds a function."""
    for kind, days in _FEATURES.items():
        content = f'"""The shop\'s {kind}."""\n'
        for number, (name, body) in enumerate(_ACTIONS.items()):
            content += f"\n\ndef {name}(store, key):\n    {body.format(kind=kind)}\n"
            age = days * 24 * 60 - number * (32 + days % 4 * 6)
            yield DemoCommit(age, f"feat({kind}): add {name}", {f"shop/{kind}.py": content})
    files = {**_tokens('token["expires"] > time.time()'), ".gitignore": "__pycache__/\n"}
    yield DemoCommit(21 * 60, "feat(tokens): add access tokens", files)


def _tokens(check: str) -> dict[str, str]:
    return {"shop/tokens.py": _TOKENS.format(check=check)}


def attempts() -> list[DemoCommit]:
    """The first is nearly right, and the next two chase the wrong cause."""
    first = {**_tokens('token["expires"] < time.time()'), "test_tokens.py": _TESTS}
    second = _tokens('token["expires"] < time.time() * 1000')
    third = _tokens('token["expires"] < time.time() / 1000')
    return [
        DemoCommit(36, "fix(tokens): expire old tokens", first),
        DemoCommit(19, "fix(tokens): try milliseconds", second),
        DemoCommit(2, "fix(tokens): expiry still broken", third),
    ]


def real_fix() -> DemoCommit:
    files = _tokens('token["expires"] is not None and token["expires"] < time.time()')
    return DemoCommit(0, "fix(tokens): a token without a date never expires", files)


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
            "PATH": os.path.dirname(sys.executable) + os.pathsep + inherited.get("PATH", ""),
        }
        self._now = int(clock.now())
        self._repo = scratch.create(str(self.root), self._env)
        native.install(self._repo)

    def commit(self, step: DemoCommit) -> str:
        """Return what the hooks said."""
        for name, content in step.files.items():
            path = self.root / name
            path.parent.mkdir(exist_ok=True)
            path.write_text(content, "utf-8")
        time = self._now - step.minutes_ago * clock.MINUTE
        return scratch.commit_all(self._repo, step.subject, time, self._env).rstrip()

    def command(self, *args: str) -> str:
        """What vibe-hooks prints as its result."""
        return decode(self.python("-P", "-m", "vibe_hooks", *args).stdout).rstrip()

    def python(self, *args: str) -> subprocess.CompletedProcess[bytes]:
        result = subprocess.run(
            [sys.executable, *args],
            cwd=self.root,
            env=self._env | {"PYTHONIOENCODING": "utf-8"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
        )
        if result.returncode:
            raise VibeError(f"a step of the demo failed: {decode(result.stderr).strip()}")
        return result
