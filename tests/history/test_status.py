"""`status` and `mute`, and when a spiral closes."""

import sys
import time

import pytest

from tests.history.stuck import BROKEN, CHECK, RIGHT, TESTS, attempt, begin, cart, get_stuck
from tests.sandbox import minutes_ago

WORKFLOW = """\
jobs:
  test:
    steps:
      - uses: actions/setup-node@v4
        with:
          node-version: {node}
      - run: npm run lint
      - name: Test
        working-directory: web
        env:
          CI: true
        run: |
          npm ci
          npm test -- {flag}
"""


@pytest.fixture
def stuck(repo):
    return get_stuck(repo)


def short(repo):
    return repo.vibe("status", "--short").stdout


def test_status_shows_each_attempt_and_the_session(stuck):
    stuck.vibe("session", "start", "--level", 2)
    found = stuck.json("status")
    spiral = found["spiral"]
    assert (spiral["source"], spiral["sure"], spiral["check"]) == ("commits", True, None)
    assert spiral["base"] == stuck.head("HEAD~3")
    attempts = spiral["attempts"]
    assert [(each["number"], each["failures"]) for each in attempts] == [
        (number, None) for number in (1, 2, 3)
    ]
    assert "return net * 1.0" in attempts[2]["diff"]
    assert (found["session"]["level"], found["push"]["stopped"]) == (2, False)
    assert "+ return net + tax" in found["note"]
    assert "Nothing shows yet whether the last one did" in found["note"]
    assert "Run test_cart.py alone" in spiral["advice"]
    assert "vibe-hooks compare -- pytest test_cart.py\n" in stuck.vibe("status").stdout


def test_the_note_holds_no_secret(repo):
    begin(repo)
    for number in (1, 2, 3):
        attempt(repo, number, first=f'PASSWORD = "hunter2-{number}-horse"')
    for args in ([], ["--note"], ["--format", "json"]):
        said = repo.vibe("status", *args).stdout
        assert "PASSWORD" in said
        assert "hunter2" not in said


@pytest.mark.parametrize(
    ("changed", "commands"),
    [
        ("flag", ["cd web", "export CI=true", "npm ci", "npm test -- 22"]),
        ("node", ["npm run lint"]),
    ],
)
def test_a_workflows_spiral_shows_the_commands_of_its_step(repo, changed, commands):
    for age, value in ((3000, 16), (30, 18), (20, 20), (10, 22)):
        text = WORKFLOW.format(**{"node": 16, "flag": "--ci", changed: value})
        repo.commit({".github/workflows/ci.yml": text}, "fix ci again", at=minutes_ago(age))
    assert repo.json("status")["spiral"]["step_commands"] == commands
    assert commands[-1] in repo.vibe("status", "--note").stdout


def test_without_an_open_spiral_nothing_is_shown_or_changed(repo, tmp_path):
    assert repo.json("status")["spiral"] is None  # not even a commit
    begin(repo)
    assert (repo.vibe("status", "--note").stdout, short(repo)) == ("", "")
    assert repo.vibe("-C", tmp_path, "status", "--short").stderr == ""
    for args in (["rewind", "--yes"], ["rewind", "--undo"], ["compare", "--", "git"], ["mute"]):
        assert repo.vibe(*args, check=False).returncode == 2
    assert not (repo.path / ".git/vibe-hooks").exists()


def test_the_short_line_follows_the_branch_the_clock_and_mutes(stuck):
    line = "spiral: cart.py, 3 attempts\n"
    assert short(stuck) == line
    boot = "from vibe_hooks.__main__ import main; main()"
    again = stuck.run(sys.executable, "-c", boot, "status", "--short", env={"PATH": ""})
    assert again.stdout == line  # without git
    later = f"import time; time.time = lambda: {time.time() + 3600}; {boot}"
    assert stuck.run(sys.executable, "-c", later, "status", "--short").stdout == ""
    stuck.git("checkout", "-qb", "other", "HEAD~3")
    assert short(stuck) == ""
    stuck.git("checkout", "-q", "main")
    assert short(stuck) == line
    stuck.vibe("mute")
    assert short(stuck) == ""
    assert stuck.json("status")["spiral"] is not None


def test_a_false_alarm_is_no_open_spiral(stuck):
    stuck.vibe("mute", "pkg/extra.py", "--wrong")
    assert stuck.json("status")["spiral"] is None


def test_after_a_rewind_the_note_stays_and_the_fix_gets_no_reminder(stuck):
    stuck.write({".vibe-check/config.toml": "[push]\nstop_on_spiral = true\n"})
    assert "no hook runs them" in stuck.vibe("status").stdout
    stuck.vibe("install")
    push = stuck.json("status")["push"]
    assert (push["stopped"], [stop["id"] for stop in push["stops"]]) == (True, ["spiral"])
    stuck.vibe("rewind", "--yes")
    found = stuck.json("status")
    assert (found["spiral"], found["push"]["stopped"], short(stuck)) == (None, False, "")
    assert "have been taken back" in found["note"]
    stuck.vibe("rewind", "--undo")
    assert stuck.json("status")["spiral"] is not None
    stuck.vibe("rewind", "--yes")
    assert stuck.commit({"cart.py": cart(RIGHT)}, "fix: tax in total, again").stderr == ""
    assert stuck.json("status")["note"] is None


def test_it_closes_when_its_check_passes_but_not_on_one_that_always_does(stuck):
    assert "does not show the problem" in stuck.vibe("compare", "--", "git", "version").stdout
    assert stuck.json("status")["spiral"] is not None
    stuck.write({"cart.py": cart(RIGHT)})
    assert "the spiral is over" in stuck.vibe("compare", "--", *CHECK).stdout
    assert stuck.json("status")["spiral"] is None


@pytest.mark.parametrize(
    "answer", [["status", "--confirm"], ["compare", "--", sys.executable, "-c", "1 / 0"]]
)
def test_an_unsure_spiral_is_a_question_until_it_is_settled(repo, answer):
    begin(repo)
    for number in (1, 2, 3):
        changed = {"cart.py": cart(BROKEN[number])}
        repo.commit(changed, "fix: tax", at=minutes_ago(40 - 10 * number))
    said = repo.vibe("status").stdout + repo.vibe("status", "--note").stdout
    assert "may be a spiral" in said
    assert not any(words in said for words in ("You are in", "did not work", "not repeat"))
    assert short(repo).startswith("spiral? ")
    repo.vibe(*answer)
    assert repo.json("status")["spiral"]["sure"]
    assert [spiral["sure"] for spiral in repo.json("report")["spirals"]] == [True]


def test_compare_dismisses_an_unsure_spiral_whose_first_fix_worked(repo):
    begin(repo, {"test_cart.py": TESTS})
    for number, right in enumerate((RIGHT, "net + net * tax", "net * tax + net"), 1):
        repo.commit({"cart.py": cart(right)}, "fix: tax", at=minutes_ago(40 - 10 * number))
    assert "That was no spiral" in repo.vibe("compare", "--", *CHECK).stdout
    assert repo.json("status")["spiral"] is None
    assert [spiral["muted_as_wrong"] for spiral in repo.json("report")["spirals"]] == [True]


def test_of_two_open_spirals_muting_one_turns_to_the_other(stuck):
    for number in (1, 2, 3):
        changed = {"other.py": f"x = wait({number})\n"}
        stuck.commit(changed, "fix: the wait still hangs", at=minutes_ago(8 - 2 * number))
    assert "Another spiral is open in cart.py" in stuck.vibe("status").stdout
    stuck.vibe("mute")
    assert stuck.json("status")["spiral"]["path"] == "cart.py"
