"""The score and the message metrics, against figures worked out by hand."""

import math

import pytest

DAY = 86400
NOW = 1_750_075_200  # noon, UTC


def report(repo, *options):
    return repo.json("report", f"--until=@{NOW}", *options)


def commits(repo, *subjects, start=NOW - 2 * DAY, env=None):
    """Each is `(minute, subject)`."""
    for minute, subject in subjects:
        repo.commit({}, subject, at=start + minute * 60, env=env)


def test_the_four_metrics_and_their_weighted_mean(repo):
    # Five earlier days at 4 commits an hour (1 in 15 active minutes, or 2 in 30), and one at 10
    # (3 in 18 minutes). The mean is 5 and the deviation the root of 6.
    for day, minutes in enumerate([[0], [0], [0, 15], [0, 15], [0, 15], [0, 1, 3]]):
        commits(repo, *((minute, "old") for minute in minutes), start=NOW - (20 - day) * DAY)
    start = NOW - 3 * DAY
    repo.commit({"a.py": "a = 1\nb = 1\n", "uv.lock": "x\n" * 99}, at=start)
    repo.commit({"a.py": "a = 2\nb = 1\n"}, at=start + 240)
    repo.commit({"a.py": "a = 3\nb = 1\n"}, at=start + 540)
    repo.commit({"b.py": "c = 1\n"}, at=start + 2700)
    repo.commit({"b.py": "c = 2\n"}, at=NOW + 60)  # after "now"
    score = report(repo)["score"]
    velocity = 1 / (1 + math.exp(1 / math.sqrt(6) - 1.5))  # 4 commits in an hour
    assert score["file_churn"] == 0.5
    assert score["time_spiral"] == pytest.approx(2 / 3)
    assert score["velocity_anomaly"] == pytest.approx(velocity)
    assert score["code_stability"] == pytest.approx(3 / 5)
    assert score["value"] == pytest.approx(0.3 * 0.5 + 0.25 * 2 / 3 + 0.2 * velocity + 0.25 * 0.6)
    assert (score["band"], score["provisional"]) == ("medium", False)


def test_a_metric_without_data_is_null_and_the_score_provisional(repo):
    repo.commit({"a.py": "a = 1\n"}, at=NOW - 600)
    repo.commit({"a.py": "a = 2\n"}, at=NOW - 540)
    score = report(repo)["score"]
    assert (score["velocity_anomaly"], score["code_stability"]) == (None, None)
    assert (score["value"], score["provisional"]) == (pytest.approx(0.30 / 0.55), True)


def test_a_wrong_clock_hides_nothing_behind_it(repo):
    commits(repo, (0, "one"), (10, "two"))
    repo.commit({}, "clock reset", at=1000)
    commits(repo, (20, "three"))
    assert report(repo)["commits"] == 3


def test_message_metrics(repo):
    commits(
        repo,
        (0, "feat(auth): add login"),
        (10, "fix(auth): typo"),
        (20, "Fix(auth)!: token"),
        (55, "fix(auth): expiry"),
        (60, "fix: handle empty carts"),
        (65, "fix: retry uploads"),
        (75, "Tidy up"),
        (105, "docs: explain"),
    )
    assert report(repo)["messages"] == {
        "trust_pass_rate": 6 / 8,
        "rework_ratio": 5 / 8,
        "debug_spiral_minutes": 45,
        "flow_efficiency": 1 - 45 / 120,
        "iteration_velocity": 4,
    }


def test_one_conventional_subject_does_not_switch_them_on(repo):
    commits(repo, (0, "Fix login"), (5, "Fix login again"), (9, "fix: login"))
    assert set(report(repo)["messages"].values()) == {None}


def test_a_message_spiral_has_one_author_and_one_stretch(repo):
    commits(repo, (0, "fix: handle a"), (10, "fix: handle b"), (200, "fix: handle c"))
    commits(repo, (15, "fix: handle d"), env={"GIT_AUTHOR_EMAIL": "other@example.com"})
    messages = report(repo, "--all-authors")["messages"]
    assert (messages["debug_spiral_minutes"], messages["flow_efficiency"]) == (None, 1)
