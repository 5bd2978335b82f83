"""A cart whose tax is wrong, and people and agents who fail to mend it."""

import json
import os
import sys

from tests.sandbox import minutes_ago

TESTS = """\
import unittest
from cart import total


class Cart(unittest.TestCase):
    def test_tax(self):
        self.assertEqual(total([10, 10], 0.5), 30)

    def test_no_tax(self):
        self.assertEqual(total([10], 0), 10)

    def test_empty(self):
        self.assertEqual(total([], 0.5), 0)
"""
CHECK = (sys.executable, "-m", "unittest", "test_cart")
# With 3, 2, 1 and 2 failures. Three have the same length, which fools Python's bytecode cache.
BROKEN = ("net + 1.5", "net + tax", "net * 1.0", "net * tax")
RIGHT = "net * (1 + tax)"
SUBJECTS = ("fix: tax in total", "fix: tax in total again", "fix: tax in total still wrong")


def cart(expression, first="LIMIT = 1", last="    return len(prices)"):
    return (
        f"{first}\n\n\ndef total(prices, tax):\n    net = sum(prices)\n    return {expression}\n"
        f"\n\ndef count(prices):\n{last}\n"
    )


def begin(repo, files=None):
    start = {"cart.py": cart(BROKEN[0]), ".gitignore": "__pycache__/\n", **(files or {})}
    repo.commit(start, "feat: cart", at=minutes_ago(3000))


def attempt(repo, number, files=None, *options, **lines):
    changed = {"cart.py": cart(BROKEN[number], **lines), **(files or {})}
    return repo.commit(changed, SUBJECTS[number - 1], *options, at=minutes_ago(40 - 10 * number))


def get_stuck(repo):
    """Three commits, of which the first brings the tests and the second another file."""
    begin(repo, {"other.py": "x = 1\n"})
    attempt(repo, 1, {"test_cart.py": TESTS})
    attempt(repo, 2, {"pkg/extra.py": "y = 1\n"})
    attempt(repo, 3)
    return repo


def files(repo):
    """The mode and content of all in the work tree that is the user's."""
    found = {}
    for path in repo.path.rglob("*"):
        name = path.relative_to(repo.path).as_posix()
        if name.startswith((".git/", ".vibe-check/")) or "__pycache__" in name:
            continue
        if path.is_symlink():
            found[name] = os.readlink(path)
        elif path.is_file():
            found[name] = (path.stat().st_mode, path.read_bytes())
    return found


def read(repo, name="cart.py"):
    return (repo.path / name).read_text()


class Claude:
    """Tells the hook of real edits and real runs of the check."""

    def __init__(self, repo, session="one"):
        self.repo, self.session = repo, session

    def event(self, name, **fields):
        payload = {"session_id": self.session, "cwd": str(self.repo.path), "hook_event_name": name}
        return self.repo.vibe("hook", "claude", stdin=json.dumps(payload | fields)).stdout

    def edit(self, old, new, name="cart.py"):
        self.repo.write({name: read(self.repo, name).replace(old, new)})
        given = {"file_path": str(self.repo.path / name), "old_string": old, "new_string": new}
        self.event("PostToolUse", tool_name="Edit", tool_input=given, tool_response={})

    def check(self):
        done = self.repo.run(sys.executable, "-B", *CHECK[1:], check=False)
        call = {"tool_name": "Bash", "tool_input": {"command": "python -m unittest test_cart"}}
        if done.returncode:
            return self.event("PostToolUseFailure", error=f"Exit code 1\n{done.stderr}", **call)
        return self.event(
            "PostToolUse", tool_response={"stdout": "", "stderr": done.stderr}, **call
        )
