"""A session is judged by what happened in it, and not by the pace of its commits."""

import json

import pytest

from tests.sandbox import Repo
from tests.sessions.user import json_lines, record

SAFEST, AVERAGE = "--answers=1,1,1,1,1", "--answers=0,0,0,0,0"


def settled(user):
    user.wait(days=2)
    return user.history()[0]


@pytest.mark.parametrize("level", range(6))
def test_a_session_with_a_spiral_is_never_smoother_than_expected(user, level):
    user.run("session", "start", "--level", level)
    user.clean_work("part", commits=10, after=10)
    user.spiral("tokens.py", attempts=6, after=6)
    text = user.run("session", "end").stdout
    assert "tokens.py: 6 attempts" in text
    assert "elite" not in text
    assert "more smoothly" not in text
    user.run("session", "survey", "--frustration", 1)
    session = settled(user)
    assert session["score"] >= 0.85
    assert session["outcome"] == ("too_high" if level > 4 else "correct")


@pytest.mark.parametrize("minutes", [0, 1, 45])
def test_clean_commits_are_no_trouble_at_any_pace(user, minutes):
    user.run("session", "start", SAFEST)
    user.clean_work("part", after=minutes)
    assert "closer checking" not in user.run("session", "end").stdout
    session = settled(user)
    assert (session["level"], session["smoothness"], session["outcome"]) == (5, 1, "correct")


def test_ten_such_sessions_leave_the_safest_task_above_an_average_one(user):
    for number in range(5):
        user.run("session", "start", SAFEST)
        user.clean_work(f"quick{number}")
        user.run("session", "end")
        user.run("session", "start", AVERAGE)
        user.clean_work(f"slow{number}", after=10)
        user.spiral(f"tokens{number}.py", attempts=6, after=6)
        user.run("session", "end")
        user.wait(days=2)
    safest, average = (user.json("recommend", answers) for answers in (SAFEST, AVERAGE))
    assert (safest["sessions_used"], safest["level"]) == (10, 5)
    assert average["level"] < 3


def test_an_irreversible_task_gets_level_two_at_most(user):
    advice = user.json("recommend", "--answers=-2,1,1,1,1")
    assert (advice["formula_level"], advice["level"], advice["interval"]) == (5, 2, [2, 2])
    assert user.session("start", "--answers=1,-2,1,1,1")["level"] == 2


def test_lines_that_do_not_last_count_and_its_own_drafts_do_not(user):
    user.run("session", "start", "--level", 4)
    user.commit({"part_0.py": "draft = 0\n" * 50}, "feat: a draft")
    user.clean_work("part", commits=2)
    user.run("session", "end")
    user.commit({"part_1.py": "better = 1\n"}, "feat: do it another way", after=300)
    session = settled(user)
    assert session["course"] == {
        "spiral_share": 0,
        "lines_kept": 0.5,
        "left_failing": False,
        "fixed_share": 0,
    }
    assert (session["smoothness"], session["outcome"]) == (0.7, "too_high")


@pytest.mark.parametrize(
    ("error", "ending", "smoothness"),
    [
        ([], ["--tests-failing"], 0.6),
        (["-m", "test_login"], [], 0.6),
        (["-m", "test_login"], ["--tests-passing"], 1),
        (["-m", "test_login", "--resolution", "mocked the clock"], [], 1),
    ],
)
def test_a_failure_counts_if_it_is_left_standing(user, error, ending, smoothness):
    user.run("session", "start", "--level", 4)
    user.clean_work("part", commits=1)
    if error:
        user.run("session", "error", *error)
    assert user.session("end", *ending)["smoothness"] == smoothness


def test_the_users_own_word_counts_and_survives_an_export(user):
    user.run("session", "start", AVERAGE)
    user.clean_work("part", commits=1)
    assert user.session("end")["outcome"] == "too_low"
    assert user.session("survey", "--effort", 10)["smoothness"] == 1
    surveyed = user.session("survey", "--frustration", 10, "--code-stickiness", 1)
    assert (surveyed["smoothness"], surveyed["outcome"]) == (0.5, "too_high")
    assert user.session("rate", "--level", 3)["outcome"] == "correct"
    here, exported = settled(user), user.run("session", "export").stdout
    other = user.at(Repo.create(user.repo.path.with_name("other")))
    other.repo.write({"../own.jsonl": exported})
    other.run("session", "import", "../own.jsonl")
    keys = ("smoothness", "course", "outcome", "score")
    assert [other.history()[0][key] for key in keys] == [here[key] for key in keys]


def test_a_session_stored_by_the_first_release_is_judged_anew(user):
    user.run("session", "start", AVERAGE)
    user.clean_work("part")
    user.run("session", "end")
    assert settled(user)["score"] < 0.7
    journal = user.repo.path / ".git/vibe-hooks/journal.jsonl"
    records = [json.loads(line) for line in journal.read_text().splitlines()]
    for each in records:
        each.get("result", {}).pop("lines_kept", None)
        for key in ("agent_turns", "check_failing"):
            each.get("work", {}).pop(key, None)
    journal.write_text(json_lines(*records))
    assert user.history()[0]["smoothness"] == 1
    assert user.json("recommend", AVERAGE)["sessions_used"] == 1


def test_an_export_of_the_first_release_is_judged_by_its_metrics_and_not_its_pace(user):
    def exported(number, level, score, flow, time_spiral):
        return record(
            number,
            actualLevelUsed=level,
            recommendedLevel=level,
            modelVersion="0.1.0",
            vibeScore=score,
            scoreWeights=[0.3, 0.25, 0.2, 0.25],
            semanticMetrics={"flowEfficiency": flow},
            gitMetrics={
                "fileChurnScore": 1,
                "timeSpiralScore": time_spiral,
                "codeStabilityScore": 1,
            },
        )

    spiral, quick = exported(1, 3, 1, flow=75, time_spiral=1), exported(2, 5, 0.6875, 100, 0)
    scored_otherwise = exported(3, 5, 0.3, 100, 0)
    user.repo.write({"../old.jsonl": json_lines(spiral, quick, scored_otherwise)})
    user.run("session", "import", "../old.jsonl")
    judged = [(each["smoothness"], each["outcome"]) for each in reversed(user.history())]
    assert judged == [(0.7, "correct"), (1, "correct"), (0.3, "too_high")]


def test_a_score_shown_as_070_is_in_the_band_of_070(user):
    user.repo.write({"../one.jsonl": json_lines(record(1, vibeScore=0.696))})
    user.run("session", "import", "../one.jsonl")
    assert "Vibe Score 0.70" in user.run("session", "history", "--id", 1).stdout
    assert user.history()[0]["band"] == "high"


def test_smooth_work_raises_the_advice_less_where_a_spiral_could_hide_between_commits(user):
    def after_smooth_days(worker, minutes):
        worker.repo.write({".vibe-check/config.toml": "[learnings]\nacross_repositories = false\n"})
        for day in range(3):
            worker.run("session", "start", AVERAGE)
            worker.clean_work(f"day{day}", commits=2, after=minutes)
            worker.run("session", "end")
            worker.wait(days=2)
        return worker.json("recommend", AVERAGE)["probabilities"][4]

    slow = user.at(Repo.create(user.repo.path.with_name("slow")))
    unlearned = user.json("recommend", AVERAGE)["probabilities"][4]
    assert unlearned < after_smooth_days(slow, 60) < after_smooth_days(user, 2)
