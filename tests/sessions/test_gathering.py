"""Sessions that nobody opened, and what other repositories taught."""

import pytest

from tests.agent.player import Agent
from tests.sandbox import Repo, dated
from vibe_hooks import clock
from vibe_hooks.git.repository import Repository
from vibe_hooks.store.journal import Journal
from vibe_hooks.store.kinds import AGENT_TURN

AVERAGE = "--answers=0,0,0,0,0"


def rough_days(user, days):
    for day in range(days):
        user.spiral(f"tokens{day}.py", attempts=4)
        user.wait(days=1)
    user.wait(days=1)


def turn(user, name="one", minutes=5, **fields):
    started = clock.iso(user.calendar.now)
    user.wait(minutes)
    times = {"started": started, "at": clock.iso(user.calendar.now)}
    said = {"agent": "codex", "agent_session": name, "paths": ["app.py"], **times, **fields}
    Journal.of(Repository.at(str(user.repo.path))).append(AGENT_TURN, said)


def test_a_stretch_becomes_a_session_once_it_is_over_and_only_once(user):
    user.clean_work("part")
    assert user.history() == []
    user.wait(121)
    [session] = user.history()
    assert (session["automatic"], session["provisional"], len(session["commits"])) == (
        True,
        True,
        4,
    )
    assert (session["feature"], session["duration_minutes"]) == ("feat: add part 0", 3)
    user.repo.git("rebase", "-q", "--force-rebase", "HEAD~4", env=dated(user.calendar.now))
    user.wait(days=1)
    [again] = user.history()
    assert (again["id"], again["provisional"], again["smoothness"]) == (session["id"], False, 1)
    assert user.session("survey", "--frustration", 10)["id"] == session["id"]
    assert user.json("calibrate")["sessions"] == 0
    assert user.repo.status() == ""


def test_it_learns_from_someone_who_never_opens_a_session(user):
    user.repo.git("switch", "-qc", "topic")
    rough_days(user, 8)
    user.repo.git("switch", "-q", "main")
    advice = user.json("recommend", AVERAGE)
    assert (advice["sessions_used"], advice["formula_level"]) == (8, 3)
    assert advice["level"] < 3


def test_it_is_judged_the_same_whenever_it_is_gathered(user):
    user.clean_work("part", commits=2)
    user.commit({"part_0.py": "other = 1\n"}, "feat: another way", after=600)
    user.commit({"part_1.py": "other = 1\n"}, "feat: much later", after=3000)
    [session] = user.history()
    assert session["course"]["lines_kept"] == session["metrics"]["code_stability"] == 0.5


def test_its_answers_come_from_what_was_known_before_it(user):
    for _ in range(2):
        user.spiral("tokens.py", attempts=4)
        user.wait(days=1)
    second, first = user.history()
    assert first["answers"]["ai_track_record"] == 0
    assert second["answers"]["ai_track_record"] == -1


def test_other_peoples_work_and_that_of_an_opened_session_are_left_out(user):
    for name in "ab":
        user.commit({f"{name}.py": "x = 1\n"}, env={"GIT_AUTHOR_EMAIL": "other@example.com"})
    user.wait(days=1)
    user.run("session", "start")
    user.clean_work("part")
    user.wait(300)
    assert [each["state"] for each in user.history()] == ["active"]
    assert len(user.session("end")["commits"]) == 4
    user.wait(days=2)
    assert [each["automatic"] for each in user.history()] == [False]
    assert user.json("recommend", AVERAGE)["sessions_used"] == 1


def test_an_agents_session_is_one_at_its_end_with_its_spirals_and_commits(user):
    spiral = {"path": "app.py", "attempts": 3, "minutes": 4, "began": clock.iso(user.calendar.now)}
    turn(user, spirals=[spiral], failing=True)
    commit = user.commit({"app.py": "print('again')\n"}, after=1)
    turn(user, spirals=[spiral | {"attempts": 5}], failing=True)
    turn(user, "only talk", paths=[], ended=True)
    assert user.history() == []
    turn(user, paths=[], ended=True)
    [session] = user.history()
    assert (session["agent"], session["commits"]) == ("codex", [commit])
    assert [each["attempts"] for each in session["spirals"]] == [5]
    assert session["course"]["left_failing"]
    assert session["smoothness"] < 0.4
    assert user.json("recommend", "--path", "app.py")["answers"]["ai_track_record"] == -1
    turn(user, failing=False)
    user.wait(days=2)
    assert [each["smoothness"] == 1 for each in user.history()] == [True, False]
    assert user.json("recommend", AVERAGE)["sessions_used"] == 2


def test_an_agents_hooks_make_a_session_without_any_commit(user):
    user.calendar.now = int(clock.now()) + 60
    agent = Agent(user.repo.path)
    agent.send("UserPromptSubmit", prompt="Make the fit pass")
    for number in range(4):
        agent.write("app.py", f"slope = {number}\n")
        agent.fails()
    agent.stops()
    agent.send("SessionEnd", reason="exit")
    [session] = user.history()
    assert (session["agent"], session["changed_files"]) == ("claude", ["app.py"])
    assert session["course"]["spiral_share"] > 0
    assert session["course"]["left_failing"]
    assert user.json("recommend", AVERAGE)["sessions_used"] == 1


def test_an_agents_turns_within_an_opened_session_belong_to_it(user):
    user.run("session", "start", "--level", 4)
    turn(user, failing=True, ended=True)
    assert user.session("end")["outcome"] == "too_high"
    assert len(user.history()) == 1


@pytest.mark.parametrize("private", [None, "old", "new"])
def test_one_repository_is_the_prior_of_the_next_unless_either_declines(user, private):
    user.run("install")
    rough_days(user, 6)
    users = {"old": user, "new": user.at(Repo.create(user.repo.path.with_name("new")))}
    if private:
        setting = "[learnings]\nacross_repositories = false\n"
        users[private].repo.write({".vibe-check/config.toml": setting})
    advice = users["new"].json("recommend", AVERAGE)
    assert advice["sessions_elsewhere"] == (0 if private else 6)
    assert (advice["level"] < 3) == (private is None)


def test_a_second_clone_does_not_count_the_same_work_twice(user):
    rough_days(user, 2)
    user.history()
    user.repo.git("clone", "-q", ".", "../clone")
    clone = user.at(Repo(user.repo.path.with_name("clone")))
    assert clone.json("recommend", AVERAGE)["sessions_used"] == 2
