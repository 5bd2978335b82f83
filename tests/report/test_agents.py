"""Agents' spirals, from their logs, beside those of commits."""

import pytest

from tests.agent.transcripts import START, claude
from tests.report.work import spiral
from tests.sandbox import Repo
from vibe_hooks import clock


@pytest.fixture(autouse=True)
def logged(user, home):
    """Three failures of pytest in 40 seconds, with an edit of cart.py before each."""
    log = home / ".claude/projects/-app/s.jsonl"
    log.parent.mkdir(parents=True)
    log.write_text(claude(user.repo.path))
    user.calendar.now = START + 3 * clock.HOUR


def kinds(user, *options):
    return [each["kind"] for each in user.json("report", *options)["spirals"]]


def test_they_count_beside_those_of_commits(user, tmp_path):
    spiral(user)
    report = user.json("report")
    of_commits, of_agent = report["spirals"]
    assert of_commits.keys() == of_agent.keys()
    shown = [of_agent[key] for key in ("kind", "path", "attempts", "chain", "lines")]
    assert shown == ["same-failure", "cart.py", 3, [], []]
    assert of_agent["ending"] != "open"
    assert report["spiral_minutes"] == pytest.approx(20 + 40 / 60)
    for name in ("text", "markdown", "html"):
        assert "pytest" in user.run("report", "--format", name).stdout
    user.run("install")
    assert kinds(user.at(Repo(tmp_path)), "--all-repos") == ["behaviour", "same-failure"]


def test_time_in_both_kinds_at_once_counts_once(user):
    user.calendar.now = START - 15 * clock.MINUTE
    spiral(user)
    report = user.json("report")
    assert (len(report["spirals"]), report["spiral_minutes"]) == (2, 20)


def test_they_keep_to_what_was_asked_for(user):
    user.commit({"cart.py": "a = 1\n"})
    user.commit({"cart.py": "a = 2\n"})
    assert kinds(user, "--path=cart.py") == kinds(user, "--all-authors") == ["same-failure"]
    others = ("--path=*.js", "--author=colleague@example.com", "HEAD~1..", "--since=1 hour ago")
    for option in (*others, f"--until={clock.iso(START)}"):
        assert kinds(user, option) == [], option


@pytest.mark.parametrize("name", ["text", "markdown", "html"])
def test_they_need_no_commit(user, name):
    printed = user.run("report", "--details", "--format", name).stdout
    assert "cart.py" in printed
    assert "100%" not in printed.rpartition("</style>")[2].partition("<svg")[0]


def test_it_names_the_test_that_kept_failing(user):
    (found,) = user.json("report")["spirals"]
    (name,) = found["failing"]
    for output in ("text", "markdown", "html"):
        assert name in user.run("report", "--format", output).stdout
