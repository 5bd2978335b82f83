"""The research commands that replace a file, killed at random moments. `rerun` has its own test."""

import random
import re

import pytest

from tests.faults.test_overwrites import SEEDS, was_killed

TOP = ".vibe-science"
QUESTION = f"{TOP}/RQ-001-warmth"


def loaves(shift):
    rows = "".join(f"{n % 9},{n % 9 * shift + n * 7 % 5 / 4},{n % 2}\n" for n in range(60))
    return {"loaves.csv": f"warmth,rise,flour\n{rows}"}


def kill_twice(repo, chance, path, *command):
    """After each kill, `path` is as it was or the store holds it. Then the command gets through."""
    before = (repo.path / path).read_bytes()
    assert was_killed(repo, chance.randrange(6), *command)
    for step in (chance.randrange(6, 40), 10**6):
        copies = repo.path.glob(f".git/vibe-hooks/kept/*/files/{path}")
        assert before in [file.read_bytes() for file in [repo.path / path, *copies]]
        if (repo.path / path).read_bytes() == before:
            was_killed(repo, step, *command)
    assert (repo.path / path).read_bytes() != before
    copies = repo.path.glob(f".git/vibe-hooks/kept/*/files/{path}")
    assert before in [file.read_bytes() for file in copies]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_killed_research_command_loses_nothing(repo, seed):
    chance = random.Random(seed)
    repo.vibe("research", "init", "Does warmth raise loaves?", "--slug", "warmth")
    question = repo.path / QUESTION / "RQ.md"
    question.write_text(re.sub(r"\[A statement that.*", "It does.", question.read_text()))
    repo.commit(loaves(1))
    columns = ["--exposure=warmth", "--outcome=rise", "--adjust=flour"]
    repo.vibe("research", "harness", "--data=loaves.csv", *columns, "--claim=Warm loaves rise more")
    repo.vibe("research", "numbers", "paper")

    repo.write(loaves(2))
    (result,) = repo.path.glob(f"{TOP}/**/harness-*.json")
    result = result.relative_to(repo.path).as_posix()
    kill_twice(repo, chance, result, "research", "harness", "--repeat", "C-001")
    kill_twice(repo, chance, "paper/result-numbers.tex", "research", "numbers", "paper")

    repo.vibe("research", "numbers", "paper")  # the kill may have left its second file behind

    repo.write({"notes.md": "My own notes\n"})
    kill_twice(repo, chance, "notes.md", "research", "handoff", "--output", "notes.md")

    repo.vibe("research", "review", "verdict", "C-001", "pass", "--by=Dev", "--reason=It holds")
    promote = ["claims", "promote", "C-001", "--components=E=.9,R=.8,C=.7,K=.7,D=1"]
    repo.vibe(*promote, "--searched=Books: cold loaves")
    ending = ["--left-out=B0,L-1,L1: an exercise", "--answer=Warmth raises them, with any flour."]
    ending += ["--accepted-by=Dev", "--reason=It says no more than the result"]
    kill_twice(repo, chance, f"{TOP}/STATE.md", "research", "conclude", *ending)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_killed_merge_of_claims_loses_nothing(repo, seed):
    repo.vibe("research", "init", "Does warmth raise loaves?", "--slug", "warmth")
    repo.commit()
    for branch in ("rye", "spelt"):
        repo.git("switch", "-qc", branch, "main")
        repo.vibe("claims", "add", f"Warm {branch} rises more")
        repo.commit()
    repo.git("merge", "rye", check=False)
    kill_twice(repo, random.Random(seed), f"{TOP}/CLAIM-LEDGER.md", "claims", "merge")
