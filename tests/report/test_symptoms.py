"""Each inner-loop sign, and the near misses that must not raise it."""

import pytest

from tests.report.work import code
from vibe_hooks import clock
from vibe_hooks.git.repository import Repository
from vibe_hooks.store.journal import Journal


def sign(user, kind, *options):
    return next(each for each in user.json("report", *options)["signs"] if each["kind"] == kind)


def seen(user, kind):
    return [each["commits"] for each in sign(user, kind)["sightings"]]


def command_fails(user, command):
    user.wait(1)
    fields = {"command": command, "at": clock.iso(user.calendar.now)}
    Journal.of(Repository.discover(user.repo.path)).append("command-failure", fields)


def test_words_alone_raise_nothing_and_what_lacks_evidence_is_not_judged(user):
    subjects = ("fix: all tests pass", "fix: again", "debug log", "wip trace", "temp log", "undo")
    for number, subject in enumerate(subjects):
        user.commit({f"f{number}.py": code(f"f{number}", 20)}, subject)
    assert [each["count"] for each in user.json("report")["signs"]] == [None, None, None, 0]


@pytest.mark.parametrize(
    ("before", "next_file", "raised"),
    [("pytest", "a.py", True), ("mypy", "a.py", False), ("pytest", "b.py", False)],
)
def test_false_success_needs_the_same_failure_and_a_rewrite(user, before, next_file, raised):
    command_fails(user, before)
    first = user.commit({"a.py": "a = f(1)\n"})
    command_fails(user, "pytest")
    second = user.commit({next_file: "a = f(2)\n"})
    assert seen(user, "false-success") == [[first, second]] * raised
    assert sign(user, "false-success", "--all-authors")["not_judged"]


def test_false_success_from_a_sessions_errors(user):
    user.run("session", "start")
    first = user.commit({"a.py": "a = f(1)\n"})
    user.wait(2)
    user.run("session", "error", "--test", "it fails")
    second = user.commit({"a.py": "a = f(2)\n"})
    user.wait(2)
    user.run("session", "error", "--test", "it still fails")
    user.run("session", "end", "--tests-passing")
    assert seen(user, "false-success") == [[first, second], [second]]


@pytest.mark.parametrize(
    ("pattern", "raised"),
    [("src/extra_{}.py", True), ("tests/test_{}.py", False), ("{}.md", False)],
)
def test_drift_is_most_of_the_code_outside_the_plan(user, pattern, raised):
    user.commit({"plan.md": "# Plan\n\n## Files to Create\n- `src/login.py`\n"})
    user.wait(1)
    user.run("session", "start", "--plan", "plan.md")
    user.commit({"src/login.py": code("login", 10)})
    astray = user.commit({pattern.format(n): code(f"x{n}", 10) for n in range(3)})
    assert seen(user, "instruction-drift") == [[astray]] * raised
    user.run("session", "end")
    assert seen(user, "instruction-drift") == [[astray]] * raised


@pytest.mark.parametrize(
    ("grow", "raised"),
    [
        (lambda n: "".join(f"print('at', {k})\n" for k in range(n)), True),
        (lambda n: f"print('wording {n}')\n", False),
        (lambda n: "".join(f"print({k})\n" + code(f"w{k}", 3) for k in range(n)), False),
    ],
)
def test_logging_loop(user, grow, raised):
    user.commit({"a.py": code("main", 3)})
    commits = [user.commit({"a.py": code("main", 3) + grow(n)}) for n in (1, 2, 3)]
    assert seen(user, "logging-loop") == [commits] * raised
