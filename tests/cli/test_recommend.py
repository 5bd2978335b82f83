import json
import os
import subprocess
import sys

import pytest

from tests.levels.made_up import fits_a_terminal, import_into, sample, shifted


def test_session_zero_gives_the_formula_and_says_so(repo):
    found = repo.json("recommend", "--answers", "-1,1,0,0,1")
    assert (found["level"], found["formula_level"], found["sessions_used"]) == (4, 4, 0)
    assert found["confidence"] == found["probabilities"][4]
    assert found["interval"][0] <= 4 <= found["interval"][1]
    assert len(found["effects"]) == 15
    text = repo.vibe("recommend", "--answers=-1,1,0,0,1", "--details").stdout
    assert f"Level 4: {found['verify']}" in text
    assert "not learned" in text
    assert fits_a_terminal(text)
    assert repo.status() == ""


def test_imported_sessions_teach(repo):
    repo.commit({"a.py": "a = 1\n"})
    import_into(repo, shifted(30, -1))
    found = repo.json("recommend", "--answers=0,0,0,0,0")
    assert (found["level"], found["formula_level"], found["sessions_used"]) == (2, 3, 30)
    assert found["effects"][0]["learned"] == pytest.approx(2, abs=0.3)


def test_the_cap_is_explained(repo):
    import_into(repo, [sample(n, score=0.97) for n in range(100)])
    text = repo.vibe("recommend", "--answers=-2,1,1,0,0").stdout
    assert "Level 2:" in text
    assert "Capped at 2, down from 5" in text
    assert fits_a_terminal(text)


def test_the_ab_arm_is_the_one_that_the_next_session_gets(repo):
    import_into(repo, shifted(30, -1))
    repo.write({".vibe-check/config.toml": "[session]\nab_test = true\n"})
    seen = set()
    for _ in range(3):
        advice = repo.json("recommend", "--answers=0,0,0,0,0")
        started = repo.json("session", "start", "--answers=0,0,0,0,0")
        assert started["session"]["level"] == advice["level"]
        seen.add((advice["arm"], advice["level"]))
        repo.vibe("session", "abandon")
    assert seen == {("formula", 3), ("learned", 2)}


@pytest.mark.parametrize("args", [("--answers=1,1",), ("--answers=3,0,0,0,0",)])
def test_wrong_answers_exit_2(repo, args):
    done = repo.vibe("recommend", *args, check=False)
    assert (done.returncode, done.stdout) == (2, "")
    assert "--answers" in done.stderr


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_a_terminal_is_asked_again_after_a_wrong_answer(repo):
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"-1\n7\n+1\n\n-2\n0\n")
    argv = [sys.executable, "-m", "vibe_hooks", "recommend", "--format", "json"]
    done = subprocess.run(argv, cwd=repo.path, stdin=terminal, capture_output=True, timeout=60)
    os.close(keyboard)
    os.close(terminal)
    assert list(json.loads(done.stdout)["answers"].values()) == [-1, 1, 0, -2, 0]
    assert b"can you take it back?" in done.stderr
