"""What is kept of an agent's attempts, whose changes they are, and what the person is told."""

import os
import time

import pytest

from tests.agent.player import Agent
from vibe_hooks import clock
from vibe_hooks.errors import VibeError
from vibe_hooks.git.repository import Repository
from vibe_hooks.history.agent_spirals import REWOUND, current_agent_spirals, set_outcome
from vibe_hooks.history.checkpoints import changes_of

CART = "rate = 0\n\n\n\nname = 'cart'\n"


@pytest.fixture
def agent(repo):
    files = {"cart.py": CART, "tax.py": "tax = 0\n", "test_cart.py": "", ".gitignore": ".env\n"}
    repo.commit(files)
    return Agent(repo.path)


def fails(agent, count=1, command="pytest -q"):
    lines = [f"FAILED test_cart.py::test_{number} - assert 0" for number in range(count)]
    return agent.fails(command, "\n".join(["Exit code 1", *lines, f"{count} failed in 0.1s"]))


def tries(agent, number, count=1):
    agent.edit("cart.py", f"rate = {number - 1}", f"rate = {number}")
    return fails(agent, count)


def gets_stuck(agent):
    return fails(agent) + tries(agent, 1) + tries(agent, 2)


def shell(agent, command, effect):
    """Files' times tell what happened during a command, and their clock ticks slowly."""
    time.sleep(0.02)
    agent.ask("Bash", command=command)
    effect()
    agent.runs(command)
    time.sleep(0.02)


def spirals(repo):
    return current_agent_spirals(Repository.at(str(repo.path)), clock.now())


def attempts(repo):
    """For each attempt, each changed file's text before and after."""
    found = []
    for changes in changes_of(Repository.at(str(repo.path)), spirals(repo)[-1]):
        found.append([(each.path, text(each.before), text(each.after)) for each in changes])
    return found


def text(version):
    return version and version.content.decode()


def cart(number):
    return CART.replace("0", str(number))


def test_each_attempt_has_its_changes_and_its_failures(agent, repo):
    repo.write({"tax.py": "tax = 1  # before the first failure\n"})
    before = repo.git("status", "--porcelain=v2", "--branch", "--show-stash").stdout
    index = (repo.path / ".git/index").read_bytes()
    fails(agent, 3, "API_KEY=swordfish uv run pytest -q -k swordfish test_cart.py")
    for number, count in ((1, 2), (2, 3), (3, 3)):
        agent.edit("cart.py", f"rate = {number - 1}", f"rate = {number}")
        fails(agent, count, "uv run pytest -q -k swordfish test_cart.py")
    agent.edit("cart.py", "rate = 3", "rate = 0")

    (spiral,) = spirals(repo)
    assert [each.failures for each in spiral.attempts] == [3, 2, 3, 3]
    assert spiral.attempts[1].failing == ["test_cart.py::test_0", "test_cart.py::test_1"]
    assert spiral.command == "uv run pytest -q test_cart.py"
    steps = [[("cart.py", cart(old), cart(new))] for old, new in ((0, 1), (1, 2), (2, 3), (3, 0))]
    assert attempts(repo) == [[], *steps]
    assert "rewind --to best` goes back to attempt 1" in agent.notices[0]
    assert (repo.path / ".git/index").read_bytes() == index
    assert repo.git("status", "--porcelain=v2", "--branch", "--show-stash").stdout == before


def test_an_attempt_is_whole_however_its_files_were_edited(agent, repo):
    fails(agent)
    shell(
        agent, "mv tax.py duty.py", lambda: os.rename(repo.path / "tax.py", repo.path / "duty.py")
    )
    shell(agent, "npm install left-pad", lambda: repo.write({"package-lock.json": "{}"}))
    fails(agent)
    shell(agent, "./tools/codegen", lambda: repo.write({"cart.py": cart(1)}))
    assert "spiral" in fails(agent)
    assert [sorted(each, key=str) for each in attempts(repo)[1:3]] == [
        [
            ("duty.py", None, "tax = 0\n"),
            ("package-lock.json", None, "{}"),
            ("tax.py", "tax = 0\n", None),
        ],
        [("cart.py", cart(0), cart(1))],
    ]


def test_the_work_tree_tells_of_a_tool_that_we_never_hear_of(agent, repo):
    fails(agent)
    for number in (1, 2):
        time.sleep(0.02)
        repo.write({"cart.py": cart(number), "report.xml": str(number)})
        said = fails(agent)
    assert "spiral in cart.py" in said
    assert attempts(repo)[2] == [("cart.py", cart(1), cart(2))]


def test_what_a_check_writes_is_no_attempt(agent, repo):
    for number in range(5):
        time.sleep(0.02)
        agent.ask("Bash", command="pytest -q")
        repo.write({"tax.py": f"tax = {number}\n"})
        assert not fails(agent)


@pytest.mark.parametrize("hears_before", [True, False])
def test_other_peoples_and_agents_edits_are_left_out(agent, repo, hears_before):
    if not hears_before:
        agent.ask = lambda *_, **__: ""
    other = Agent(repo.path, "s-2")
    fails(agent)
    repo.write({"notes.py": "mine\n"})
    agent.replace("cart.py", "'cart'", "'basket'")  # the person, in the agent's file
    tries(agent, 1)
    shell(agent, "make docs", lambda: other.edit("tax.py", "0", "9"))
    repo.commit({"mail.py": "sent = 1\n"})
    tries(agent, 2)
    basket = [cart(number).replace("cart", "basket") for number in range(3)]
    assert attempts(repo) == [[], [("cart.py", *basket[:2])], [("cart.py", *basket[1:])], []]


def test_a_script_and_then_an_edit_of_one_file_are_one_attempt(agent, repo):
    fails(agent)
    for number in (1, 3):
        shell(agent, "./tools/codegen", lambda n=number: repo.write({"cart.py": cart(n)}))
        tries(agent, number + 1)
    assert attempts(repo)[1:3] == [[("cart.py", cart(n), cart(n + 2))] for n in (0, 2)]


def test_a_formatter_after_an_edit_is_part_of_it(agent, repo):
    fails(agent)
    tries(agent, 1)
    agent.edit("cart.py", "rate = 1", "rate=2")
    repo.write({"cart.py": cart(2)})
    fails(agent)
    assert attempts(repo)[2] == [("cart.py", cart(1), cart(2))]


def test_a_stash_and_its_return_are_no_attempts(agent, repo):
    agent.replace("cart.py", "'cart'", "'basket'")
    gets_stuck(agent)
    before = attempts(repo)
    for words in (["stash"], ["stash", "pop"]):
        shell(agent, " ".join(["git", *words]), lambda words=words: repo.git(*words))
        fails(agent)
    assert attempts(repo) == before


def test_the_next_request_is_no_attempt(agent, repo):
    gets_stuck(agent)
    agent.send("UserPromptSubmit", prompt="Now add an export to CSV")
    agent.write("export.py", "rows = []\n")
    assert attempts(repo)[-1] == []


def test_a_count_that_cannot_be_compared_is_unknown(agent, repo):
    fails(agent, 3)
    agent.edit("cart.py", "rate = 0", "rate = 1")
    agent.fails("pytest -q", "Exit code 2\nERROR test_cart.py\n1 error during collection")
    for number in (2, 3, 4):
        tries(agent, number, 3)
    assert [each.failures for each in spirals(repo)[0].attempts] == [3, None, 3, 3, 3]


def test_checkpoints_are_private_and_hold_nothing_ignored(agent, repo):
    repo.write({".env": "KEY=swordfish1\n"})
    fails(agent)
    agent.edit(".env", "swordfish1", "swordfish2")
    tries(agent, 1)
    tries(agent, 2)
    stored = [path for path in (repo.path / ".git/vibe-hooks").rglob("*") if path.is_file()]
    assert not any(b"swordfish" in path.read_bytes() for path in stored)
    kept = [path for path in stored if "checkpoints" in path.parts]
    assert kept
    assert all(path.stat().st_mode & 0o077 == 0 for path in kept)


def test_checkpoints_can_be_turned_off(agent, repo):
    repo.write({".vibe-check/config.toml": "[checkpoints]\nenabled = false\n"})
    said = gets_stuck(agent)
    assert "spiral" in said
    assert "rewind" not in said
    assert not (repo.path / ".git/vibe-hooks/kept").exists()
    with pytest.raises(VibeError, match="no checkpoints were kept"):
        attempts(repo)


def test_a_file_over_the_limit_is_not_kept_and_not_guessed_at(agent, repo):
    repo.write({".vibe-check/config.toml": "[checkpoints]\nmax_megabytes = 1\n"})
    gets_stuck(agent)
    agent.write("table.py", "x" * (2 << 20))
    with pytest.raises(VibeError, match="and no copy of it was kept"):
        attempts(repo)


def test_old_checkpoints_expire(agent, repo, monkeypatch):
    gets_stuck(agent)
    old = set((repo.path / ".git/vibe-hooks/kept/checkpoints").iterdir())
    repo.git("checkout", "cart.py")
    later = clock.now() + 8 * clock.DAY
    monkeypatch.setattr(clock, "now", lambda: later)
    assert spirals(repo) == []
    fails(agent)
    assert not any(path.exists() for path in old)


def test_a_pass_in_any_session_closes_the_spiral(agent, repo):
    gets_stuck(agent)
    other = Agent(repo.path, "s-2")
    other.runs("pytest test_tax.py", "1 passed")
    other.runs("ruff check", "")
    assert spirals(repo)[0].is_open
    other.runs("pytest", "2 passed")
    assert not tries(agent, 3)
    assert spirals(repo) == []


def test_a_pass_in_the_package_beside_it_closes_nothing(agent, repo):
    repo.commit({"web/cart.py": "", "api/tax.py": ""})
    for number in range(3):
        agent.write("web/cart.py", cart(number))
        agent.runs("cd api && npm test", "2 passed")
        fails(agent, command="cd web && npm test")
    agent.runs("cd api && npm test", "2 passed")
    assert spirals(repo)[0].command == "sh -c 'cd web && npm test'"
    Agent(repo.path / "web", "s-2").runs("npm test", "2 passed")
    assert spirals(repo) == []


def test_after_a_rewind_the_count_starts_again(agent, repo):
    gets_stuck(agent)
    set_outcome(Repository.at(str(repo.path)), spirals(repo)[0], REWOUND)
    repo.write({"cart.py": CART})
    assert not fails(agent) + tries(agent, 1)
    assert [each.outcome for each in spirals(repo)] == [REWOUND]


def test_the_person_hears_at_the_warning_once_more_and_at_the_stop(agent):
    fails(agent)
    heard = []
    for number in range(1, 9):
        tries(agent, number)
        heard.append(len(agent.notices))
    assert heard == [0, 1, 1, 1, 2, 2, 2, 2]
    assert not agent.stops() + agent.stops()
    first, again, stop = agent.notices
    assert "`pytest` has failed 3 times" in first
    assert "goes on: `pytest` has failed 6 times" in again
    assert "has stopped, and `pytest` failed" in stop


def test_the_person_hears_when_the_code_is_back_at_an_earlier_attempt(agent):
    gets_stuck(agent)
    agent.edit("cart.py", "rate = 2", "rate = 1")
    assert not fails(agent)
    assert "back at attempt 1" in agent.notices[1]


def test_nothing_is_said_at_a_stop_after_the_check_has_passed(agent):
    gets_stuck(agent)
    agent.runs("pytest -q", "1 passed")
    agent.stops()
    assert len(agent.notices) == 1
