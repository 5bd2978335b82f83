"""`status`, `compare`, `rewind`, `mute` and the note on an agent's uncommitted attempts."""

from itertools import pairwise

import pytest

from tests.history.stuck import BROKEN, CHECK, RIGHT, TESTS, Claude, begin, cart, files, read


def get_stuck(repo):
    """Meanwhile the person edits the same file, and another."""
    begin(repo, {"other.py": "x = 1\n"})
    repo.vibe("install", "--agent", "claude")
    agent = Claude(repo)
    repo.write({"test_cart.py": TESTS})
    agent.check()
    for number, (old, new) in enumerate(pairwise(BROKEN)):
        agent.edit(old, new)
        agent.check()
        repo.write(
            {"cart.py": cart(new, first=f"LIMIT = {number}0"), "other.py": f"x = {number}\n"}
        )
    return agent


@pytest.fixture
def agent(repo):
    return get_stuck(repo)


def test_from_the_best_attempt_a_new_session_knows_what_failed_and_ends_it(agent, repo):
    spiral = repo.json("status")["spiral"]
    assert (spiral["source"], spiral["best"], spiral["path"]) == ("agent", 2, "cart.py")
    rows = [(each["number"], each["failures"], each["commit"]) for each in spiral["attempts"]]
    assert rows == [(0, 3, None), (1, 2, None), (2, 1, None), (3, 2, None)]
    assert repo.vibe("status", "--short").stdout == "agent spiral: cart.py, 3 attempts\n"

    agent.edit(BROKEN[3], "net / tax")  # and never checked
    before = files(repo)
    repo.vibe("rewind", "--to", "best", "--yes")
    assert (read(repo), read(repo, "other.py")) == (cart(BROKEN[2], "LIMIT = 20"), "x = 2\n")
    assert (repo.json("status")["spiral"], repo.vibe("status", "--short").stdout) == (None, "")
    repo.vibe("rewind", "--undo")
    assert (files(repo), repo.json("status")["spiral"]["source"]) == (before, "agent")
    repo.vibe("rewind", "--yes")
    assert (read(repo), read(repo, "test_cart.py")) == (cart(BROKEN[0], "LIMIT = 20"), TESTS)

    fresh = Claude(repo, "two")
    brief = fresh.event("SessionStart", source="clear")
    assert all(text in brief for text in ("+ return net + tax", "test_tax", "taken back"))
    fresh.edit(BROKEN[0], RIGHT)
    fresh.check()
    assert repo.json("status")["note"] is None


def test_compare_agrees_with_the_agents_runs_and_mute_closes_it(agent, repo):
    before = files(repo)
    said = repo.vibe("compare", "--", *CHECK).stdout
    assert ("Attempt 2 did best" in said, files(repo)) == (True, before)
    repo.write({"cart.py": cart("net - 1")})
    assert repo.vibe("rewind", "--yes", check=False).returncode == 2  # the person's own line now
    repo.vibe("mute", "cart.py", "--wrong")
    assert repo.json("status")["spiral"] is None


def test_without_checkpoints_status_works_and_rewind_says_why_it_cannot(repo):
    repo.write({".vibe-check/config.toml": "[checkpoints]\nenabled = false\n"})
    get_stuck(repo)
    assert "cannot be taken back" in repo.vibe("status").stdout
    assert "[checkpoints]" in repo.vibe("rewind", "--yes", check=False).stderr


def test_an_agent_that_commits_its_attempts_is_in_one_spiral_not_two(repo):
    begin(repo, {"test_cart.py": TESTS})
    repo.vibe("install", "--agent", "claude")
    agent = Claude(repo)
    agent.check()
    for old, new in pairwise(BROKEN):
        agent.edit(old, new)
        repo.commit(None, "fix: tax in total still wrong")
        agent.check()
    repo.vibe("rewind", "--yes")
    assert (read(repo), repo.json("status")["spiral"]) == (cart(BROKEN[0]), None)
    repo.vibe("rewind", "--undo")
    agent.edit(BROKEN[3], RIGHT)
    agent.check()
    assert repo.json("status")["spiral"] is None
