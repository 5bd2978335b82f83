import json

import pytest

from tests.sandbox import Repo, dated
from tests.sessions.user import User, json_lines, record
from vibe_hooks import clock

ANSWERS = "--answers=1,0,-1,0,0"


def lines(name, count):
    return "".join(f"{name}_{n} = compute({n})\n" for n in range(count))


def sessions_used(user):
    return user.json("recommend", ANSWERS)["sessions_used"]


def test_a_session_from_start_to_end(user):
    assert user.session("status") is None
    opened = user.session("start", ANSWERS, "--feature", "Login")
    assert (opened["state"], opened["level"], opened["feature"]) == ("active", 3, "Login")
    commits = [user.commit({"a.py": lines("a", 4)}), user.commit({"app.py": None})]
    assert user.session("status")["commits"] == commits
    assert [each["state"] for each in user.history()] == ["active"]

    closed = user.session("end")
    assert closed["id"] == opened["id"]
    assert (closed["score"], closed["provisional"], closed["outcome"]) == (1, True, "too_low")
    assert closed["expected_range"] == [0.65, 0.82]
    assert closed["changes"] == {"a.py": "create", "app.py": "delete"}
    assert (closed["lines_added"], closed["lines_removed"], closed["duration_minutes"]) == (
        4,
        1,
        20,
    )
    assert user.history() == [closed]
    assert user.session("status") is None
    assert user.repo.status() == ""


def test_closing_names_the_spiral_and_judges_the_level_used(user):
    user.run("session", "start", ANSWERS, "--level", 5)
    user.spiral("auth.py")
    text = user.run("session", "end").stdout
    assert "auth.py: 3 attempts in 4 min" in text
    assert "5 (3 was recommended)" in text
    assert "too high" in text
    assert max(map(len, text.split("\n"))) <= 80


@pytest.mark.parametrize("days", [1.1, 40])
def test_the_score_settles_by_itself_and_the_same_whenever_it_is_asked_for(user, days):
    user.run("session", "start", ANSWERS)
    user.commit({"a.py": lines("a", 4)})
    user.commit({"b.py": lines("b", 4)})
    user.run("session", "end")
    user.commit({"b.py": None}, after=300)
    assert sessions_used(user) == 0
    user.wait(days=days)
    user.commit({"a.py": None})

    [session] = user.history()
    assert (session["provisional"], session["metrics"]["code_stability"]) == (False, 0.5)
    assert session["score"] == pytest.approx((0.30 + 0.25 + 0.25 * 0.5) / 0.80)
    assert sessions_used(user) == 1


@pytest.mark.parametrize("fate", ["rebased", "left on its branch", "deleted"])
def test_it_settles_wherever_the_work_went(user, fate):
    user.repo.git("switch", "-qc", "topic")
    user.run("session", "start", ANSWERS)
    user.commit({"a.py": lines("a", 4)})
    user.run("session", "end")
    user.commit({"a.py": lines("a", 3)})
    user.repo.git("switch", "-q", "main")
    user.commit({"other.py": "x = 1\n"})
    if fate == "rebased":
        user.repo.git("rebase", "main", "topic", env=dated(user.calendar.now))
    if fate == "deleted":
        user.repo.git("branch", "-D", "topic")
        user.repo.git("reflog", "expire", "--expire=all", "--all")
        user.repo.git("gc", "-q", "--prune=now")
    user.wait(days=2)
    session = user.history()[-1]
    assert session["provisional"] is False
    assert session["metrics"]["code_stability"] == (None if fate == "deleted" else 0.75)


def test_sessions_without_commits_or_abandoned_teach_nothing(user):
    user.run("session", "start", ANSWERS)
    empty = user.session("end")
    assert (empty["score"], empty["outcome"]) == (None, None)
    user.run("session", "start", ANSWERS)
    user.commit({"a.py": "a = 1\n"})
    assert user.session("abandon")["state"] == "abandoned"
    user.wait(days=2)
    assert sessions_used(user) == 0
    assert user.run("session", "export").stdout == ""


def test_a_record_keeps_its_weights_and_the_features_of_its_start(user):
    user.run("session", "start", ANSWERS)
    user.spiral("auth.py")
    first = user.session("end")
    assert first["features"]["file_churn"] == 1
    assert first["metrics"]["file_churn"] == 0

    metrics = {"fileChurnScore": 1, "timeSpiralScore": 0, "velocityAnomalyScore": 0.2}
    team = [record(n, vibeScore=0.45, gitMetrics=metrics) for n in range(30)]
    user.repo.write({"../team.jsonl": json_lines(*team)})
    user.run("session", "import", "../team.jsonl")
    user.run("session", "start", ANSWERS)
    user.commit({"b.py": "b = 1\n"})
    user.run("session", "end")
    user.wait(days=2)
    second, again = user.history()[:2]
    assert again["weights"] == first["weights"]
    assert second["weights"]["file_churn"] > first["weights"]["file_churn"]
    assert second["features"]["file_churn"] == pytest.approx(2 / 3)


def test_pulled_and_rebased_commits_are_not_the_sessions(user):
    user.repo.git("switch", "-qc", "upstream")
    user.commit({"mine-from-last-week.py": "x = 1\n"})
    user.repo.git("switch", "-q", "main")
    user.commit({"earlier.py": "x = 1\n"})
    user.run("session", "start")
    user.commit({"new.py": "x = 1\n"})
    clone = Repo(user.repo.path.parent / "clone")
    user.repo.git("clone", "-q", "-b", "upstream", ".", clone.path)
    user.at(clone).commit({"theirs.py": "x = 1\n"}, env={"GIT_AUTHOR_EMAIL": "other@example.com"})
    user.repo.git("pull", "-q", "--rebase", clone.path, "upstream")
    assert user.session("end")["changed_files"] == ["new.py"]


def test_backdated_and_amended_commits_and_those_on_a_branch_that_was_left_count_once(user):
    user.run("session", "start")
    user.repo.commit({"old.py": "x = 1\n"}, "backdated", at=user.calendar.now - 600)
    user.commit({"old.py": "x = 2\n"}, "backdated", "--amend")
    user.repo.git("switch", "-qc", "topic")
    picked = user.commit({"picked.py": "x = 1\n"}, "picked")
    user.commit({"left.py": "x = 1\n"}, "left")
    user.repo.git("switch", "-q", "main")
    user.repo.git("cherry-pick", picked)
    session = user.session("end")
    assert session["changed_files"] == ["left.py", "old.py", "picked.py"]
    assert len(session["commits"]) == 3


def test_an_empty_repository_without_a_reflog(repo):
    repo.git("config", "core.logAllRefUpdates", "false")
    user = User(repo)
    user.run("session", "start", "--level", 2)
    assert user.session("status")["commits"] == []
    commit = user.commit({"a.py": "a = 1\n"})
    assert user.session("end")["commits"] == [commit]


def test_each_work_tree_has_its_own_session_and_all_share_the_history(user):
    linked = user.at(Repo(user.repo.path.parent / "linked"))
    user.repo.git("worktree", "add", "-q", linked.repo.path)
    user.run("session", "start", "--feature", "main")
    assert linked.session("status") is None
    linked.run("session", "start", "--feature", "side")
    linked.commit({"side.py": "x = 1\n"})
    user.commit({"main.py": "x = 1\n"})
    assert linked.session("end")["changed_files"] == ["side.py"]
    user.repo.git("merge", "-q", "linked")
    assert user.session("end")["changed_files"] == ["main.py"]
    assert [each["feature"] for each in linked.history()] == ["side", "main"]


def test_a_forgotten_session_is_noticed_and_ends_at_its_last_commit(user):
    user.run("session", "start")
    user.commit({"a.py": "a = 1\n"}, after=30)
    assert user.run("session", "status").stderr == ""
    user.wait(days=3)
    assert user.session("status")["forgotten"]
    assert "forgotten" in user.run("session", "start", status=2).stderr
    assert "forgotten" in user.run("brief").stdout
    assert user.session("end")["duration_minutes"] == 30


def test_until_leaves_out_later_work(user):
    user.run("session", "start")
    first = user.commit({"a.py": "a = 1\n"})
    stop = clock.iso(user.calendar.now + 60)
    user.commit({"b.py": "b = 1\n"}, after=3000)
    assert "before" in user.run("session", "end", "--until", "2001-01-01", status=2).stderr
    assert user.session("end", "--until", stop)["commits"] == [first]


def test_the_advice_for_a_removed_work_trees_session_runs_as_printed(user):
    linked = user.at(Repo(user.repo.path.parent / "linked"))
    user.repo.git("worktree", "add", "-q", linked.repo.path)
    linked.run("session", "start")
    user.repo.git("worktree", "remove", "--force", linked.repo.path)
    user.wait(days=1)
    user.run(*user.run("session", "status").stderr.split("vibe-hooks ")[-1].split())
    assert user.history()[0]["state"] == "abandoned"


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["end"], "no session is open"),
        (["abandon"], "no session is open"),
        (["error", "--test"], "no session is open"),
        (["survey", "--effort", 3], "no session yet"),
        (["history", "--id", "nope"], "no session is called"),
        (["start", "--level", 6], "--level"),
        (["start", "--answers=1,1"], "five numbers"),
        (["start", "--plan", "missing.md"], "missing.md"),
    ],
)
def test_wrong_usage_changes_nothing(user, args, words):
    assert words in user.run("session", *args, status=2).stderr
    assert user.history() == []


def test_history_by_limit_number_and_id(user):
    for name in ("one", "two", "\x1b[31mthree"):
        user.run("session", "start", "--feature", name)
        user.run("session", "abandon")
    three, two, _ = user.history()
    assert user.json("session", "history", "--limit", 2)["sessions"] == [three, two]
    for name in ("2", two["id"], two["id"][:7]):
        assert user.json("session", "history", "--id", name)["sessions"] == [two]
    assert "\x1b" not in user.run("session", "history").stdout


def test_errors_resolutions_and_metrics(user):
    user.commit({"src/a.py": "a = 1\n"})
    user.run("session", "start")
    user.run("session", "error", "--build", "--file", "a.py", "--message", "bad type", cwd="src")
    user.run("session", "error", "--test", "test_login")
    user.run("session", "error", "--build", "--file", "src/a.py", "--resolution", "cast it")
    assert (
        "no open error"
        in user.run(*"session error --build --resolution x".split(), status=2).stderr
    )
    user.run("session", "deviate", "Polled instead", "--reason", "no webhook")
    metrics = user.json("session", "metrics")
    assert [(e["type"], e["file"], e["resolution"]) for e in metrics["session"]["errors"]] == [
        ("build", "src/a.py", "cast it"),
        ("test", None, None),
    ]
    assert (metrics["totals"]["build_errors"], metrics["totals"]["test_failures"]) == (1, 1)
    closed = user.session("end", "--tests-failing")
    assert closed["tests_passing"] is False
    assert [each["reason"] for each in closed["deviations"]] == ["no webhook"]


def test_surveys_and_ratings(user):
    for severity in (0, 3, 1):
        user.run("session", "start")
        user.run("session", "end")
        user.run("session", "rate", "--rater", "first", "--spiral-severity", severity)
        rated = user.json("session", "rate", "--rater", "second", f"--answers={severity},0,2,3")
    assert rated["agreement"]["spiral_severity"]["value"] == pytest.approx(1)
    assert rated["agreement"]["level"]["count"] == 0
    user.run("session", "survey", "--answers", "5,6,7,1,2,3")
    survey = user.session("survey", "--effort", 2)["survey"]
    assert list(survey.values()) == [5, 6, 2, 1, 2, 3]
    assert (
        "concentration" in user.run("session", "survey", "--answers=5,6,7,9,2,3", status=2).stderr
    )
    assert "--effort" in user.run("session", "survey", status=2).stderr


def test_ab_test_gives_each_arm_half(user):
    user.repo.write({".vibe-check/config.toml": "[session]\nab_test = true\n"})
    for _ in range(4):
        user.run("session", "start", ANSWERS)
        user.run("session", "abandon")
    arms = sorted(each["recommendation"]["arm"] for each in user.history())
    assert arms == ["formula", "formula", "learned", "learned"]


def test_damaged_and_unknown_records_lose_nothing_else(user):
    name = user.session("start", "--level", 3)["id"]
    junk = [
        {"v": 1, "kind": "session-end", "session": name, "at": "never"},
        {"v": 1, "kind": "session-start", "session": "x", "at": clock.iso(0), "level": 9},
        {"v": 1, "kind": "session-error", "session": "unknown"},
        {"v": 2, "kind": "session-abandon", "session": name, "at": clock.iso(0)},
    ]
    with (user.repo.path / ".git/vibe-hooks/journal.jsonl").open("a") as journal:
        journal.write("\n".join(map(json.dumps, junk)) + '\n{"v":1,"kind":"session-en')
    user.run("session", "end")
    assert [(each["id"], each["state"]) for each in user.history()] == [(name, "completed")]


def test_a_merge_leaves_another_open_session_its_commits(user):
    linked = user.at(Repo(user.repo.path.parent / "linked"))
    user.repo.git("worktree", "add", "-q", linked.repo.path)
    user.run("session", "start")
    linked.run("session", "start")
    linked.commit({"side.py": "x = 1\n"}, "side")
    user.commit({"main.py": "x = 1\n"}, "main")
    linked.repo.git("rebase", "-q", "main")
    user.repo.git("merge", "-q", "linked")
    assert linked.session("status")["changed_files"] == ["side.py"]
    assert user.session("end")["changed_files"] == ["main.py"]
    assert linked.session("end")["changed_files"] == ["side.py"]


@pytest.mark.parametrize(("reflog", "minutes"), [(True, 0), (True, -90), (False, 0)])
def test_a_commit_dated_at_or_before_the_start_still_counts_after_a_rebase(user, reflog, minutes):
    if not reflog:
        user.repo.git("config", "core.logAllRefUpdates", "false")
        user.repo.git("reflog", "expire", "--expire=all", "--all")
        (user.repo.path / ".git/logs/HEAD").unlink()
    user.commit({"before.py": "x = 1\n"}, "before")
    user.run("session", "start")
    user.repo.commit({"a.py": "x = 1\n"}, "during", at=user.calendar.now + minutes * 60)
    user.repo.git("rebase", "-q", "--force-rebase", "HEAD~1")
    assert user.session("end")["commits"] == [user.repo.head()]


def test_a_commit_just_before_the_start_has_no_part_in_the_settled_score(user):
    user.commit({"before.py": lines("b", 4)}, "before")
    user.run("session", "start")
    user.commit({"a.py": lines("a", 4)}, "during", after=0)
    user.run("session", "end")
    user.commit({"before.py": None})
    user.wait(days=2)
    assert user.history()[0]["metrics"]["code_stability"] == 1
