"""`compare`."""

import json
import sys

import pytest

from tests.history.stuck import BROKEN, CHECK, cart, files, get_stuck, read
from vibe_hooks.signals.results import CheckResult, best_of, shows_a_spiral


@pytest.fixture
def stuck(repo):
    return get_stuck(repo)


def failures(found):
    return [(each["number"], each["failures"]) for each in found["attempts"]]


def test_it_finds_the_best_attempt_and_rewind_goes_there(stuck):
    stuck.write({"cart.py": cart(BROKEN[3], first="LIMIT = 2"), "notes.txt": "mine\n"})
    (stuck.path / "cart.py").chmod(0o600)
    before, git_status = files(stuck), stuck.status()
    found = stuck.vibe("compare", "--format", "json", "--", *CHECK).stdout
    found = json.loads(found)
    assert (failures(found), found["best"]) == ([(0, 3), (1, 2), (2, 1), (3, 2)], 2)
    assert (files(stuck), stuck.status()) == (before, git_status)
    assert stuck.json("restore")["kept"] == []
    spiral = stuck.json("status")["spiral"]
    assert [each["failures"] for each in spiral["attempts"]] == [2, 1, 2]
    assert "unittest" in spiral["check"]
    assert "test_no_tax" in " ".join(spiral["failing"])
    stuck.vibe("rewind", "--to", "best", "--yes")
    assert read(stuck) == cart(BROKEN[2], first="LIMIT = 2")
    assert "Result: 1 failure: " in stuck.vibe("status", "--note").stdout


def test_an_uncommitted_attempt_is_one_more_state_and_a_crash_is_never_best(stuck):
    stuck.write({"cart.py": cart("net +")})
    said = stuck.vibe("compare", "--", *CHECK).stdout
    assert "4. your files as they are now" in said
    assert "Attempt 2 did best" in said
    assert read(stuck) == cart("net +")


def test_a_file_that_the_check_changes_comes_back_and_its_version_is_kept(stuck):
    before = files(stuck)
    script = "open('cart.py', 'a').write('# typed meanwhile'); raise SystemExit(1)"
    said = stuck.vibe("compare", "--", sys.executable, "-c", script).stderr
    assert files(stuck) == before
    stuck.vibe("restore", said.split()[-1], "--yes")
    assert read(stuck).endswith("# typed meanwhile")


def test_a_check_that_cannot_run_or_hangs(stuck):
    done = stuck.vibe("compare", "--", "pytest -x", check=False)
    assert (done.returncode, "sh -c" in done.stderr) == (2, True)
    done = stuck.vibe("compare", "--", "sh", "-c", "no-such-program", check=False)
    assert (done.returncode, "could not run" in done.stderr) == (2, True)
    assert "stopped after" in stuck.vibe("compare", "--timeout=0.05", "--", "sleep", "9").stdout


def test_a_secret_in_the_command_is_not_stored(stuck):
    script = "import sys; sys.exit(sys.argv[-1])"
    stuck.vibe("compare", "--", sys.executable, "-c", script, "--api-key", "correct-horse")
    assert "correct-horse" not in read(stuck, ".git/vibe-hooks/journal.jsonl")


@pytest.mark.parametrize(
    ("counts", "best", "verdict"),
    [
        ([1, 1, 1, 1], 0, True),
        ([None, None, None, 0], 3, True),
        ([3, 2, 1, 0], 3, False),  # separate fixes, each with its own test
        ([1, 0, 0, 0], 1, False),
        ([0, 0, 0, 0], 0, None),
        ([4, None, 2, 1], 3, None),
    ],
)
def test_the_best_state_and_whether_it_was_a_spiral(counts, best, verdict):
    results = [CheckResult(number, count == 0, count) for number, count in enumerate(counts)]
    assert (best_of(results), shows_a_spiral(results)) == (best, verdict)
