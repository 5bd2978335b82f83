import os
import random
from itertools import pairwise

import pytest

from tests.agent.player import Agent
from tests.sandbox import minutes_ago
from vibe_hooks import clock
from vibe_hooks.agent.alignment import align

APP = "def load(path):\n    return read(path)\n\n\ndef total(rows):\n    return first(rows)\n"
TRIES = ["first(rows)", "sum(rows)", "sum(rows[1:])", "sum(set(rows))", "max(rows)", "min(rows)"]


@pytest.fixture
def agent(repo):
    repo.commit({"app.py": APP})
    return Agent(repo.path)


def by_edit(agent, name, old, new):
    return agent.edit(name, old, new)


def by_edit_with_original(agent, name, old, new):
    response = {"originalFile": agent.replace(name, old, new)}
    return agent.used("Edit", response, file_path=name, old_string=old, new_string=new)


def by_multi_edit(agent, name, old, new):
    agent.replace(name, old, new)
    edits = [{"old_string": old, "new_string": "@@@"}, {"old_string": "@@@", "new_string": new}]
    return agent.used("MultiEdit", {"originalFile": None}, file_path=name, edits=edits)


def by_write(agent, name, old, new):
    return agent.write(name, (agent.folder / name).read_bytes().decode().replace(old, new))


def by_write_unannounced(agent, name, old, new):
    content = agent.replace(name, old, new).replace(old, new)
    return agent.used("Write", file_path=name, content=content)


WAYS = [by_edit, by_edit_with_original, by_multi_edit, by_write, by_write_unannounced]


def attempts(agent, between=Agent.fails, way=by_edit, name="app.py", tries=TRIES[:4]):
    replies = []
    for old, new in pairwise(tries):
        replies.append(way(agent, name, old, new))
        assert not between(agent)
    return replies


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("way", WAYS)
def test_the_third_attempt_is_told_once(agent, repo, way, ending):
    repo.write({"app.py": APP.replace("\n", ending)})
    first, second, third, *later = attempts(agent, way=way, tries=TRIES)
    assert "spiral in app.py:6, 3rd attempt" in third
    assert "`pytest` failing" in third
    assert [first, second, *later] == [""] * 4


@pytest.mark.parametrize(
    "between",
    [
        lambda agent: "",
        Agent.runs,
        lambda agent: agent.fails() + agent.runs(),  # red, then green
        lambda agent: agent.fails("grep -r total ."),
        lambda agent: agent.fails("git diff --exit-code"),
        lambda agent: agent.fails(is_interrupt=True),
        lambda agent: agent.runs("pytest | tail -3", "4 passed, 0 failed"),
        lambda agent: agent.runs("cat old.log | tail -3", "4 failed"),
        lambda agent: agent.runs("npm test | tail", "error: as expected\n5 passed"),
        lambda agent: agent.fails("pytest tests/test_a.py") + agent.runs("pytest tests"),
        lambda agent: agent.fails("pytest test_a.py::test_x") + agent.runs("pytest t/test_a.py"),
        lambda agent: agent.runs("pytest") + agent.fails("pytest tests/test_a.py"),
        lambda agent: agent.subagent().fails(),
        lambda agent: Agent(agent.folder, "another session").fails(),
    ],
)
def test_rewrites_without_a_lasting_failure_of_its_own_are_no_spiral(agent, between):
    assert attempts(agent, between) == [""] * 3


@pytest.mark.parametrize(
    "between",
    [
        lambda agent: agent.runs("uv run pytest -x 2>&1 | tail -20", "== 2 failed in 1s =="),
        lambda agent: agent.fails("python run.py") + agent.runs("python probe.py"),
        lambda agent: agent.fails() + agent.runs("ruff check ."),
        lambda agent: agent.fails() + agent.runs("pytest --collect-only"),
        lambda agent: agent.fails("pytest tests/test_a.py") + agent.runs("pytest tests/test_b.py"),
        lambda agent: agent.runs("cargo test | tail", "5 passed\nerror[E0308]: mismatched types"),
        lambda agent: agent.runs("pytest | tail -1", "== 1 error in 0.1s =="),
    ],
)
def test_a_failure_counts_behind_a_pipe_and_until_that_command_passes(agent, between):
    assert "3rd attempt" in attempts(agent, between)[2]


def test_edits_with_no_failure_between_are_one_attempt(agent):
    agent.edit("app.py", TRIES[0], TRIES[1])
    agent.edit("app.py", TRIES[1], TRIES[2])
    agent.fails()
    second, third = attempts(agent, tries=TRIES[2:5])
    assert not second
    assert "3rd attempt" in third


def test_a_deletion_does_not_make_the_rest_of_the_file_an_attempt(agent):
    assert not agent.edit("app.py", "    return read(path)\n", "") + agent.fails()
    assert attempts(agent, tries=TRIES[:3]) == ["", ""]


def test_building_something_up_is_no_spiral(agent):
    replies = []
    for number in range(4):
        step = f"    rows = step_{number}(rows)\n    return first"
        replies += [agent.edit("app.py", "    return first", step), agent.fails()]
    assert not any(replies)


def test_attempts_at_different_lines_are_no_spiral(agent):
    for old, new in [("read(", "slurp("), ("first(", "sum("), ("def load", "def fetch")]:
        assert not agent.edit("app.py", old, new) + agent.fails()


def test_debug_output_and_comments_come_and_go_unremarked(agent):
    for extra in ("    print(rows)\n", "    # why?\n", "    print(len(rows))\n"):
        assert not agent.edit("app.py", "    return first", f"{extra}    return first")
        assert not agent.fails() + agent.edit("app.py", extra, "") + agent.fails()


@pytest.mark.parametrize("way", WAYS[:4])
def test_a_return_to_an_earlier_version_is_told_once(agent, way):
    tries = [TRIES[index] for index in (0, 1, 2, 1, 2, 1)]
    first, second, third, *later = attempts(agent, lambda _: "", way, tries=tries)
    assert "app.py:6 is back at an earlier version" in third
    assert [first, second, *later] == [""] * 4


@pytest.mark.parametrize("way", WAYS[:4])
def test_a_return_to_the_start_is_told(agent, way):
    replies = attempts(agent, way=way, tries=[TRIES[0], TRIES[1], TRIES[0]])
    assert "back at an earlier version" in replies[1]


def test_undoing_the_edit_that_broke_a_command_is_not_told(agent):
    agent.runs()
    assert attempts(agent, tries=[TRIES[0], TRIES[1], TRIES[0]]) == ["", ""]


def test_backing_out_of_a_spiral_is_not_more_of_it(agent):
    assert attempts(agent, tries=[*TRIES[:4], TRIES[0]])[3] == ""


def test_a_new_spiral_after_a_pass_is_told_again(agent):
    assert attempts(agent)[2]
    agent.runs()
    agent.fails()
    assert list(map(bool, attempts(agent, tries=[*TRIES[3:], "any(rows)"]))) == [0, 0, 1]


def test_lines_are_followed_through_a_formatter_and_other_changes(agent, repo):
    def reformat(agent):
        text = (repo.path / "app.py").read_text()
        repo.write({"app.py": f"x{len(text)} = 1\n" + text.replace("return ", "return  ")})
        return agent.fails()

    assert "app.py:8, 3rd attempt" in attempts(agent, reformat)[2]


def test_the_new_text_may_stand_elsewhere_too(agent, repo):
    repo.write({"app.py": "".join(f"other = {each} + 1\n" for each in TRIES[1:]) + APP})
    replies = []
    for old, new in pairwise(TRIES[:4]):
        agent.replace("app.py", f"return {old}", f"return {new}")
        replies += [agent.used("Edit", file_path="app.py", old_string=old, new_string=new)]
        agent.fails()
    assert "app.py:11, 3rd attempt" in replies[2]


def test_a_hook_that_is_installed_twice_tells_once(agent):
    def twice(agent, name, old, new):
        again = {"file_path": name, "old_string": old, "new_string": new}
        return agent.edit(name, old, new), agent.used("Edit", **again)

    assert [list(map(bool, pair)) for pair in attempts(agent, way=twice)] == [
        [0, 0],
        [0, 0],
        [1, 0],
    ]


def test_a_subagent_has_its_own_attempts(agent):
    assert attempts(agent, tries=TRIES[:3]) == ["", ""]
    replies = attempts(agent.subagent(), tries=TRIES[2:])
    assert list(map(bool, replies)) == [False, False, True]


@pytest.mark.parametrize(
    ("settings", "name", "told_at"),
    [
        ("", "notes.md", None),
        ('include = ["*.md"]', "notes.md", 2),
        ('exclude = ["app.py"]', "app.py", None),
        ("attempts = 4", "app.py", 3),
        ("attempts = 2", "app.py", 1),
        ("", "../outside.py", None),
        ("", ".git/hooks/script.py", None),
    ],
)
def test_the_spiral_settings_hold(agent, repo, settings, name, told_at):
    repo.write({".vibe-check/config.toml": f"[spiral]\n{settings}\n", name: APP})
    replies = attempts(agent, name=name, tries=TRIES)
    assert [at for at, reply in enumerate(replies) if reply] == [told_at] * (told_at is not None)


def test_attempts_further_apart_than_the_window_are_no_spiral(agent, monkeypatch):
    def wait(agent):
        later = clock.now() + 61 * clock.MINUTE
        monkeypatch.setattr(clock, "now", lambda: later)
        return agent.fails()

    assert attempts(agent, wait) == [""] * 3


def test_a_muted_file_stays_quiet(agent, repo):
    for minutes, each in zip((3, 2, 1), ("a()", "b()", "c()"), strict=True):
        repo.commit({"app.py": APP + f"run = {each}\n"}, at=minutes_ago(minutes))
    repo.vibe("mute", "app.py")
    assert attempts(agent) == [""] * 3


def test_fuzz_alignment_turns_the_old_into_the_new():
    rng = random.Random(5)
    for _ in range(2000 * int(os.environ.get("FUZZ_FACTOR", 1))):
        old, new = ([rng.randrange(12) for _ in range(rng.randrange(14))] for _ in range(2))
        made = old.copy()
        for start, gone, new_start, come in reversed(align(old, new)):
            made[start : start + gone] = new[new_start : new_start + come]
        assert made == new


def test_alignment_keeps_what_lies_between_two_changes():
    assert align([1, 2, 0, 3, 0, 4, 5], [9, 2, 0, 3, 0, 8, 7, 5]) == [(0, 1, 0, 1), (5, 1, 5, 2)]
