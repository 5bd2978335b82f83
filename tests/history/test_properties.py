"""Seeded random histories. FUZZ_FACTOR multiplies the number of seeds."""

import os
import time

import pytest

from tests.history.random_work import RandomWork, assert_equals_a_rebuild, blamed_stability
from tests.history.work import Work, source

SEEDS = range(3 * int(os.environ.get("FUZZ_FACTOR", 1)))


@pytest.mark.parametrize("seed", SEEDS)
def test_the_incremental_state_equals_a_rebuild_and_replay(repo, seed):
    repo.vibe("install")
    work = RandomWork(repo, seed, int(time.time()) - 3 * 86400)
    said = {}
    for _ in range(3):
        for _ in range(15):
            name, done = work.operate()
            if name == "commit":
                said[repo.head()] = "spiral" in done.stderr
            assert "could not run" not in (done.stderr if done else "")
        work.commit()
        assert_equals_a_rebuild(repo, work.now + 86400)
    replayed = {warning["commit"] for warning in repo.json("replay")["warnings"]}
    reachable = set(repo.git("rev-list", "HEAD").stdout.split()) & set(said)
    assert {id for id in reachable if said[id]} == replayed & reachable
    assert repo.status() == ""


@pytest.mark.parametrize("seed", SEEDS)
def test_stability_agrees_with_git_blame(repo, seed):
    work = RandomWork(repo, seed, int(time.time()) - 30 * 86400, minutes=(5, 90, 500))
    for _ in range(70):
        work.operate()
    for branch in repo.git("branch", "--format=%(refname:short)").stdout.split():
        work.or_abort("merge", "-m", "merge", branch)
    stability = repo.json("report", "HEAD", f"--until=@{work.now}")["score"]["code_stability"]
    assert stability == pytest.approx(blamed_stability(repo, work.now))


@pytest.mark.parametrize("main_changed", ["long ago", "this week"])
def test_an_old_line_that_a_merged_branch_restored_is_still_old(repo, main_changed):
    work = Work(repo, days_ago=3).begin()
    repo.git("switch", "-qc", "topic")
    work.commit({"app.py": source(line5="wrong()", line10="kept()")})
    work.commit({"app.py": source(line10="kept()")})
    repo.git("switch", "-q", "main")
    age = {"long ago": 39, "this week": 0}[main_changed] * 86400
    repo.commit({"app.py": source(line18="other()")}, at=work.now - age)
    work.git("merge", "-m", "merge", "topic")
    expected = 1 / 3 if age else 2 / 4
    assert blamed_stability(repo, time.time()) == expected
    assert repo.json("report")["score"]["code_stability"] == pytest.approx(expected)
