"""Drives the command in this process, where a test can move the clock."""

import contextlib
import io
import json
import time
from types import SimpleNamespace

import pytest

from vibe_hooks import clock
from vibe_hooks.cli.main import run


class User:
    """Works in one work tree. All users of a test share the clock of the first."""

    def __init__(self, repo, calendar=None):
        self.repo = repo
        self.calendar = calendar or SimpleNamespace(now=int(time.time()) - 60 * clock.DAY)

    def at(self, repo):
        return User(repo, self.calendar)

    def wait(self, minutes=0, days=0):
        self.calendar.now += minutes * clock.MINUTE + days * clock.DAY

    def run(self, *args, status=0, cwd="."):
        out, err = io.StringIO(), io.StringIO()
        with (
            pytest.MonkeyPatch.context() as patch,
            contextlib.chdir(self.repo.path / cwd),
            contextlib.redirect_stdout(out),
            contextlib.redirect_stderr(err),
        ):
            patch.setattr(clock, "now", lambda: self.calendar.now)
            assert run([str(arg) for arg in args]) == status, err.getvalue()
        return SimpleNamespace(stdout=out.getvalue(), stderr=err.getvalue())

    def json(self, *args, **options):
        return json.loads(self.run(*args, "--format", "json", **options).stdout)

    def session(self, *args, **options):
        return self.json("session", *args, **options)["session"]

    def history(self):
        return self.json("session", "history")["sessions"]

    def commit(self, files, message="change", *options, after=10, env=None):
        self.wait(after)
        self.repo.commit(files, message, *options, at=self.calendar.now, env=env)
        return self.repo.head()

    def spiral(self, path, last="still wrong", attempts=3, after=2):
        """Quick attempts at one line, which say that the one before failed."""
        fix = f"fix: {path.rpartition('/')[2].partition('.')[0]}"
        messages = [fix, *[f"{fix} again"] * (attempts - 2), f"{fix} again, {last}"]
        for number, message in enumerate(messages):
            body = f"def check(value):\n    return judge(value, {self.calendar.now}, {number})\n"
            commit = self.commit({path: body}, message, after=after)
        return commit

    def clean_work(self, name, commits=4, after=1):
        for number in range(commits):
            code = "".join(f"{name}_{number}_{line} = make({line})\n" for line in range(10))
            self.commit({f"{name}_{number}.py": code}, f"feat: add {name} {number}", after=after)


def record(number, **changes):
    """An exported session, with only what an import needs."""
    return {
        "sessionId": f"s{number}",
        "timestamp": clock.iso(1_750_000_000 + number * clock.HOUR, 0),
        "questions": {
            "reversibility": 1,
            "blastRadius": 0,
            "verificationCost": -1,
            "domainComplexity": 0,
            "aiTrackRecord": 0,
        },
        "actualLevelUsed": 3,
        "vibeScore": 0.7,
    } | changes


def json_lines(*records):
    return "".join(json.dumps(each) + "\n" for each in records)
