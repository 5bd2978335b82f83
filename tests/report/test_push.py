"""The page's verdict on a push, against what a real push then does."""

import pytest

from tests.report.work import spiral
from tests.research.gates.study import HASTY_CLAIM, OPEN_CLAIM, TOP, ledger
from tests.research.notes import claim
from tests.sandbox import Repo, minutes_ago

LEDGER = f"{TOP}/CLAIM-LEDGER.md"
GOOD, BAD = {LEDGER: ledger(OPEN_CLAIM)}, {LEDGER: ledger(HASTY_CLAIM)}
MISSPELT = {LEDGER: ledger(OPEN_CLAIM) + claim("C-009", confidence=7)}
BAD_AND_MORE = {LEDGER: ledger(HASTY_CLAIM, OPEN_CLAIM)}
CONFIG = ".vibe-check/config.toml"
STRICT = {CONFIG: "[push]\nstrict = true\n"}


@pytest.fixture(autouse=True)
def remote(user, tmp_path):
    user.calendar.now = minutes_ago(50)  # the hook runs on the real clock
    Repo.create(tmp_path / "remote.git", "--bare")
    user.repo.git("remote", "add", "origin", tmp_path / "remote.git")
    user.run("install")


def push(user, *options):
    return user.repo.git("push", "-qu", *options, "origin", "main", check=False)


@pytest.mark.parametrize(
    ("published", "committed", "on_disk", "stopped"),
    [
        ({}, GOOD, {}, False),
        ({}, BAD, {}, True),
        (GOOD, MISSPELT, {}, True),
        (GOOD, {LEDGER: None}, {}, True),
        (GOOD, BAD_AND_MORE, GOOD, True),
        ({}, GOOD, BAD, False),
        (BAD, BAD_AND_MORE, {}, False),
        (BAD, BAD_AND_MORE | STRICT, {}, True),
        (BAD | STRICT, {"a.py": "a = 1\n"}, {}, False),
    ],
    ids="sound gate rule dropped mended-on-disk broken-on-disk old strict strict-code".split(),
)
def test_the_page_says_what_the_push_does(
    user, open_report, published, committed, on_disk, stopped
):
    if published:
        user.commit(published)
        push(user, "--no-verify")
    user.commit(committed)
    user.repo.write(on_disk)
    page = open_report(viewport={"width": 360, "height": 740})
    verdict, done = page.locator("main > :first-child"), push(user)
    assert (done.returncode != 0) == stopped
    assert verdict.locator("h2").inner_text().startswith("A push" if stopped else "Nothing stops")
    faults = verdict.locator(".stops li").all()
    assert bool(faults) == stopped
    for fault in faults:
        assert "Fix: " in fault.inner_text()
    if stopped:
        assert faults[0].locator(".code").inner_text() in done.stderr
    else:
        assert page.locator("[data-word=fail]").count() == 0


def test_an_open_spiral_stops_it_where_the_settings_say_so(user, open_report):
    user.commit({CONFIG: "[push]\nstop_on_spiral = true\n"}, after=20)
    spiral(user, gap=8)
    assert "mute login.py" in open_report().locator("#push .stops").inner_text()
    assert push(user).returncode


def test_there_is_no_verdict_without_a_check_or_in_a_past_report(user, open_report):
    user.commit({"a.py": "a = 1\n"})
    assert open_report().locator("#push").count() == 0
    user.commit(BAD)
    user.wait(days=2)
    assert open_report("--until=1 day ago").locator("#push").count() == 0


def test_without_the_hook_the_page_promises_no_stop(user, open_report):
    user.run("uninstall")
    user.commit(BAD)
    verdict = open_report().locator("#push")
    assert "fails the push checks" in verdict.inner_text()
    assert "a push would go through" in verdict.inner_text()
    assert push(user).returncode == 0


def test_a_forced_push_is_judged_against_the_commit_that_it_replaces(user, open_report):
    user.commit({"a.py": "a = 1\n"})
    user.commit(GOOD)
    push(user)
    user.repo.git("reset", "--hard", "HEAD~")
    user.commit({"b.py": "b = 1\n"})
    assert push(user, "--force").returncode != 0
    assert "would be stopped" in open_report().locator("#push h2").inner_text()
