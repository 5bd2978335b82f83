"""When the live hook speaks of a failure that will not go, and when it keeps quiet."""

from itertools import count

import pytest

from tests.agent.player import Agent, journal
from vibe_hooks import clock
from vibe_hooks.git.repository import Repository
from vibe_hooks.history.agent_spirals import recorded_spirals

_VALUES = count()


@pytest.fixture
def agent(repo):
    return Agent(repo.path)


def change(agent, path="cart.py", old="rate = 1", new=None):
    new = new or f"rate = {next(_VALUES)}0"
    return agent.used("Edit", file_path=path, old_string=old, new_string=new)


def fails(agent, *tests, passed=5, command="pytest -q"):
    lines = [f"FAILED test_cart.py::test_{name} - assert {next(_VALUES)}" for name in tests]
    summary = f"{len(tests)} failed, {passed} passed in 0.1s"
    return agent.fails(command, "\n".join(["Exit code 1", *lines, summary]))


def rounds(agent, *failing):
    """Whether each round was warned of. A round's tests are the letters of its text."""
    return [bool(change(agent) or fails(agent, *tests)) for tests in failing]


def says(agent, prompt):
    return agent.send("UserPromptSubmit", prompt=prompt)


def test_a_failure_that_outlasts_changes_anywhere_is_told_once(agent):
    assert not fails(agent, "sum")
    change(agent, "cart.py")
    assert not fails(agent, "sum")
    change(agent, "tax/rates.py")
    headline, failure, tried, *_ = fails(agent, "sum").split("\n  ")
    assert headline.startswith("vibe-hooks: spiral in cart.py: `pytest` has failed 3 times in ")
    assert failure == "Failing: test_cart.py::test_sum"
    assert tried == "Files tried: cart.py, tax/rates.py"
    assert not any(change(agent) or fails(agent, "sum", command="make test") for _ in range(4))
    assert not any(change(agent) or fails(agent, "sum") for _ in range(4))


@pytest.mark.parametrize(
    ("failing", "warned_at"),
    [
        ("a a a a a", 3),
        ("a b a b", 4),  # each fix brings the other failure back
        ("a b c def", 4),
        ("a b c d e f", None),
        ("abcde abcd abc ab a", None),
        ("abc a a a", 4),
        ("abc a ab ab", 3),
    ],
)
def test_progress_is_no_spiral(agent, failing, warned_at):
    said = rounds(agent, *failing.split())
    assert said == [number == warned_at for number in range(1, len(said) + 1)]


def test_a_pass_ends_the_episode_and_a_timeout_does_not(agent):
    rounds(agent, "a", "a")
    agent.runs("pytest -q", "6 passed")
    assert rounds(agent, "a", "a") == [False, False]
    agent.used("Bash", {"stdout": "", "timedOutAfterMs": 5}, command="pytest -q")
    assert rounds(agent, "a") == [True]


def test_one_files_pass_says_nothing_of_another(agent):
    for _ in range(3):
        change(agent)
        agent.runs("pytest test_tax.py", "2 passed")
        said = fails(agent, "sum", command="pytest test_cart.py")
    assert said


@pytest.mark.parametrize(
    "command",
    [
        "sed -i s/a/b/ cart.py",
        "cat > cart.py <<'EOF'\nrate = 2\nEOF",
        "echo 'rate = 2' | tee cart.py",
        "python3 - <<'EOF'\np = 'cart.py'\nopen(p, 'w').write('rate = 2')\nEOF",
        "node -e \"require('fs').writeFileSync('cart.py', '')\"",
        "python scripts/fix_rates.py",
        "git apply try.diff",
    ],
)
def test_changes_by_scripts_count(agent, command):
    said = [agent.runs(command) or fails(agent, "sum") for _ in range(3)]
    assert said[:2] == ["", ""]
    assert said[2].startswith("vibe-hooks: spiral in cart.py" if "cart" in command else "vibe-")


@pytest.mark.parametrize(
    "between",
    [
        lambda agent: None,
        lambda agent: change(agent, old="x = 1", new="x = 1\nprint('x is', x)"),
        lambda agent: change(agent, "NOTES.md"),
        lambda agent: agent.runs("cat > /var/folders/probe.py <<EOF\nEOF"),
        lambda agent: agent.runs("git diff > changes.txt"),
        lambda agent: says(agent, "Now add an export to CSV") or change(agent),
    ],
)
def test_what_is_no_try_at_a_fix_makes_no_round(agent, between):
    assert not any(between(agent) or fails(agent, "sum") for _ in range(5))


def test_an_old_failure_beside_growing_work_is_no_spiral(agent):
    assert not any(change(agent) or fails(agent, "old", passed=n) for n in range(5, 10))


def test_an_old_failure_while_each_change_is_somewhere_new_is_no_spiral(agent):
    assert not any(change(agent, f"part{n}.py") or fails(agent, "old") for n in range(6))


def test_a_refactoring_that_the_compiler_leads_is_no_spiral(agent):
    def builds(names):
        lines = [f"cart.go:3:1: undefined: {name}" for name in names]
        return change(agent, "cart.go") or agent.fails(
            "go build", "\n".join(["Exit code 1", *lines])
        )

    assert not any(map(builds, ["az", "bcz", "cdez", "efz", "fgz", "gz"]))
    assert builds("gz").startswith("vibe-hooks: spiral?")  # this change cleared nothing


def test_a_report_in_an_unknown_form_is_asked_about_when_it_stays_the_same(agent):
    report = "Exit code 1\nwrong: total of the cart"
    said = [change(agent) or agent.fails("new-wrapper pytest", report) for _ in range(5)]
    assert [each[:19] for each in said] == ["", "", "", "vibe-hooks: spiral?", ""]


def test_a_test_that_is_still_being_written_gets_another_round(agent):
    said = [change(agent, "test_cart.py") or fails(agent, "sum") for _ in range(4)]
    assert list(map(bool, said)) == [False, False, False, True]


def test_weak_evidence_is_one_question_until_a_failure_lasts(agent, repo):
    said = [change(agent) or fails(agent, tests) for tests in "ababababbb"]
    question, warning = filter(None, said)
    assert (said.index(question), said.index(warning)) == (3, 9)
    assert question.startswith("vibe-hooks: spiral? ")
    assert warning.startswith("vibe-hooks: spiral in cart.py")
    assert [record["sure"] for record in journal(repo, "agent-spiral")][-2:] == [False, True]


@pytest.mark.parametrize(
    "preamble",
    [
        "<ide_selection>" + "net = sum(prices)\n" * 200 + "</ide_selection>\n",
        "<context a='b'>It fails</context><user_query>",
        "# Context from my editor\n\n" + "- src/cart.py\n" * 30 + "\n## My request:\n",
    ],
    ids=["tag", "query", "sections"],
)
def test_an_editors_preamble_is_not_the_users_words(agent, preamble):
    for words in ("Add tax", "The total is wrong", "It is still wrong"):
        said = says(agent, f"{preamble}{words} </user_query>")
        change(agent)
    assert "reported a failure 2 times" in said


def test_code_that_is_broken_on_purpose_is_no_spiral(agent):
    line = "sed -i s/a/b/ cart.py; pytest -q | tail; git checkout cart.py"
    assert not any(agent.runs(line, "FAILED test_cart.py::test_sum") for _ in range(5))


def test_an_episode_ends_after_a_long_pause(agent, monkeypatch):
    rounds(agent, "a", "a")
    later = clock.now() + 2 * clock.HOUR
    monkeypatch.setattr(clock, "now", lambda: later)
    assert rounds(agent, "a", "a", "a") == [False, False, True]


def test_subagents_have_episodes_of_their_own(agent):
    one, other = agent.subagent(agent_id="a-1"), agent.subagent(agent_id="a-2")
    assert not any(change(one) or fails(other, "sum") for _ in range(4))
    assert [bool(change(one) or fails(agent, "sum")) for _ in range(3)] == [False, False, True]


def test_settings_set_the_rounds_and_leave_files_out(agent, repo):
    repo.write({".vibe-check/config.toml": "[spiral]\nattempts = 4\nexclude = ['lab']\n"})
    assert not any(change(agent, "lab/try.py") or fails(agent, "a") for _ in range(5))
    assert rounds(agent, "a", "a", "a") == [False, False, True]


@pytest.mark.parametrize(
    ("first", "second", "is_spiral"),
    [
        ("The page doesn't work.", "It still doesn\N{RIGHT SINGLE QUOTATION MARK}t load", True),
        ("still broken", "Same error as before", True),
        ("CI failed", "CI failed again", True),
        ("Make the title blue, please", "It still fails", False),
        ("There is a bug in the title", "The footer is broken", False),
        ("It fails", "Good. Check if the other tests still fail", False),
        ("It fails", "Is the helper still used?", False),
    ],
)
def test_the_user_says_again_that_it_fails(agent, first, second, is_spiral):
    assert not says(agent, "Fix the broken page")
    change(agent)
    assert not says(agent, first)
    change(agent, "page.py")
    assert says(agent, second).startswith("vibe-hooks: spiral in page.py") == is_spiral
    change(agent)
    assert not is_spiral or not says(agent, "still broken")


def test_a_report_without_a_change_before_it_is_no_repeat(agent):
    change(agent)
    assert not any(says(agent, "It still fails") for _ in range(3))


def test_the_journal_follows_a_spiral_and_holds_no_words_of_it(agent, repo):
    for _ in range(3):
        change(agent, new="swordfish = 1")
        says(agent, "swordfish still fails")
        fails(agent, "sum", command="pytest -k swordfish")
    change(agent, "tax.py")
    agent.runs("pytest", "6 passed")
    spirals = recorded_spirals(Repository.at(str(repo.path)), 0)
    (spiral,) = (each for each in spirals if each.kind == "same-failure")
    assert (spiral.count, spiral.paths, spiral.is_open) == (4, ["cart.py", "tax.py"], False)
    assert journal(repo, "agent-spiral")[-1]["outcome"] == "passed"
    stored = [path for path in (repo.path / ".git/vibe-hooks").rglob("*") if path.is_file()]
    assert not any(b"swordfish" in path.read_bytes() for path in stored)


def test_the_state_stays_small(agent, repo):
    for number in range(30):
        change(agent, f"part{number}.py")
        fails(agent, *(f"t{number}_{n}" for n in range(60)), command=f"check{number % 20}")
    (state,) = (repo.path / ".git/vibe-hooks/agent").glob("*/session*")
    assert state.stat().st_size < 40_000
