"""The figures, on histories whose right answers can be worked out by hand."""

import random
from collections import Counter

import pytest
from statsmodels.duration.survfunc import SurvfuncRight

from tests.report.work import a_week, code, spiral, steady_days
from tests.sessions.user import json_lines, record
from vibe_hooks import clock
from vibe_hooks.clock import DAY
from vibe_hooks.git.commits import CODE, Commit
from vibe_hooks.report.activity import spiral_minutes, worked
from vibe_hooks.report.lifetimes import lifetimes
from vibe_hooks.signals.spirals import Attempt, Spiral
from vibe_hooks.signals.survival import Writing


def by(key, rows):
    return {row[key]: row for row in rows}


def test_a_week(user):
    attempts = a_week(user)
    report = user.json("report")
    assert (report["commits"], report["spiral_minutes"]) == (19, 30)
    assert not report["score"]["provisional"]
    (found,) = report["spirals"]
    assert (found["chain"], found["minutes"], found["ending"]) == (attempts, 30, "kept")
    last = report["stretches"][-1]
    assert (len(report["stretches"]), last["minutes"], last["spirals"]) == (6, 45, 1)
    assert [(file["path"], file["commits"]) for file in report["hot_files"]] == [("login.py", 4)]
    assert report["hours"][9] == {"hour": 9, "commits": 14, "attempts": 4}
    assert by("kind", report["findings"])["costliest-spiral"]["commits"] == attempts
    drivers = by("metric", report["drivers"])
    assert drivers["file_churn"]["value"] == 15 / 16
    assert drivers["file_churn"]["files"] == drivers["code_stability"]["files"] == ["login.py"]
    assert sum(each["cost"] for each in drivers.values()) == pytest.approx(
        1 - report["score"]["value"]
    )
    assert report["message_bands"]["debug_spiral_minutes"] == "medium"


def test_an_earlier_period_scores_as_its_own_report_did(user):
    steady_days(user, 12)
    spiral(user, gap=2)
    user.wait(days=2)
    then = user.json("report")["score"]["value"]
    user.wait(days=3)
    user.commit(dict.fromkeys((p.name for p in user.repo.path.glob("*.py")), "gone = 1\n"), after=0)
    user.wait(days=4)
    report = user.json("report")
    *earlier, _ = (period["score"] for period in report["trend"]["periods"])
    assert earlier[-1] == pytest.approx(then)
    assert "time_spiral" not in report["trend"]["metrics"]  # this week has one commit
    *comparable, _ = (period["comparable"] for period in report["trend"]["periods"])
    assert comparable[:3] == [None] * 3  # the third had no velocity baseline
    assert comparable[3] < earlier[3]
    ends = [period["until"] for period in report["trend"]["periods"][2:4]]
    first, second = (user.json("report", "--until", end)["score"] for end in ends)
    usual = 0.2 * second["velocity_anomaly"] + sum(
        weight * (first[name] + second[name]) / 2
        for name, weight in (("file_churn", 0.3), ("code_stability", 0.25))
    )
    assert report["trend"]["baseline"] == pytest.approx(usual / 0.75)
    assert report["trend"]["change"] == report["score"]["value"] - report["trend"]["baseline"]


def test_gaining_a_metric_does_not_move_the_trend(user):
    steady_days(user, 14)
    user.wait(minutes=-1)
    report = user.json("report")
    assert report["score"]["value"] < report["trend"]["periods"][-2]["score"] == 1
    assert (report["trend"]["baseline"], report["trend"]["change"]) == (1, 0)
    words = " ".join(user.run("report", "--details").stdout.split())
    assert "Without velocity anomaly, which earlier work lacks: 1.00, level with your" in words


def test_the_weeks_of_a_long_period_are_scored_on_the_same_metrics(user):
    for _ in range(4):
        steady_days(user, 3)
        user.wait(days=4)
    trend = user.json("report", "--since=2020-01-01")["trend"]
    assert [period["score"] == 1 for period in trend["periods"]] == [True, True, False, False]
    assert [period["comparable"] for period in trend["periods"]] == [1] * 4
    printed = user.run("report", "--since=2020-01-01", "--details").stdout
    assert "Its last 4 weeks scored 1.00 to 1.00, on 3 of the metrics." in printed


def test_one_week_is_no_trend(user):
    steady_days(user, 2)
    assert "Too few of its weeks" in user.run("report", "--since=2020-01-01", "--details").stdout


@pytest.mark.parametrize(
    ("minutes", "words"),
    [(0.5, "30 s"), (59, "59 min"), (59.6, "1 h 00 min"), (91, "1 h 31 min"), (3000, "50 h")],
)
def test_working_time_is_in_hours_from_the_first(minutes, words):
    assert worked(minutes) == words


def test_spirals_at_the_same_time_cost_that_time_once():
    def between(start, end, author="dev"):
        return Spiral("kind", author, [Attempt(start * 60, ()), Attempt(end * 60, ())], (), (), 0)

    assert spiral_minutes([between(0, 20), between(10, 25), between(12, 15)]) == 25
    assert spiral_minutes([between(0, 20), between(0, 20, "colleague")]) == 40


def test_a_warning_muted_as_wrong_is_counted_and_costs_nothing(user):
    spiral(user)
    user.run("mute", "login.py", "--wrong")
    report = user.json("report")
    assert (report["muted_as_wrong"], report["spiral_minutes"], report["findings"]) == (1, 0, [])
    assert report["spirals"][0]["muted_as_wrong"]
    for name in ("text", "markdown", "html"):
        assert "1 warning muted as" in user.run("report", "--format", name).stdout


def test_the_weights_are_those_of_the_calibration(user):
    metrics = {"fileChurnScore": 0.1, "timeSpiralScore": 0.9, "codeStabilityScore": 0.1}
    sessions = [record(n, gitMetrics=metrics, vibeScore=0.35) for n in range(30)]
    user.repo.write({"../in.jsonl": json_lines(*sessions)})
    user.run("session", "import", "../in.jsonl")
    user.calendar.now = 1_760_000_000
    spiral(user)
    weights = user.json("calibrate")["weights"]
    assert weights["time_spiral"] > 0.3
    share = weights["time_spiral"] / (weights["time_spiral"] + weights["file_churn"])
    assert user.json("report")["score"]["value"] == pytest.approx(share)
    assert user.json("report", "--all-authors")["score"]["value"] == pytest.approx(0.25 / 0.55)


def test_findings_on_a_recurring_file_and_short_lived_code(user):
    steady_days(user, 4)
    draft = user.commit({"draft.py": code("draft", 40)})
    user.commit({"draft.py": code("final", 5)})
    user.calendar.now = int(clock.from_iso("2025-03-07T23:00:00+00:00"))
    first = spiral(user, attempts=5)
    user.wait(days=1)
    second = spiral(user, attempts=5)
    found = by("kind", user.json("report")["findings"])
    assert found["recurring-file"]["commits"] == [first[-1], second[-1]]
    assert found["short-lived-code"]["commits"] == [draft]


def test_churn_looks_further_back_than_the_week_and_leaves_out_moves(user):
    user.commit({"a.py": code("kept", 4) + code("lost", 6), "b.py": code("moved", 10)})
    user.wait(days=1)
    user.commit({"b.py": "", "a.py": code("kept", 4) + code("lost", 6) + code("moved", 10)})
    assert user.json("report")["survival"]["churn_14_days"] is None
    user.wait(days=2)
    user.commit({"a.py": code("kept", 4) + code("moved", 10)})
    user.wait(days=20)
    survival = user.json("report")["survival"]
    assert (survival["lines"], survival["half_life_days"]) == (30, None)
    assert survival["churn_14_days"] == pytest.approx(6 / 20)


@pytest.mark.parametrize("seed", range(5))
def test_the_curve_agrees_with_statsmodels(seed):
    chance, now = random.Random(seed), 50 * DAY
    writings, ages, ended = [], [], []
    for _ in range(40):
        born = chance.randrange(40) * DAY
        lost, moved = (born + chance.randrange(1, 10) * DAY for _ in range(2))
        counts = [chance.randrange(1, top) for top in (30, 5, 8)]
        commit = Commit("id", [], "dev", born, 0, born, "")
        fates = Counter({lost: counts[0]}), Counter({moved: counts[1]})
        writings.append(Writing(commit, "a.py", CODE, sum(counts), counts[2], *fates))
        for end, count, is_loss in zip((lost, moved, now), counts, (1, 0, 0), strict=True):
            ages += [end - born] * count
            ended += [is_loss] * count
    theirs, ours = SurvfuncRight(ages, ended), lifetimes(writings, now)
    assert [ours.surviving(age) for age in theirs.surv_times] == pytest.approx(theirs.surv_prob)
    assert ours.half_life == theirs.quantile(0.5)
    assert ours.surviving(51 * DAY) is None


def written(day, lines, lost_on=None):
    commit = Commit("id", [], "dev", day * DAY, 0, day * DAY, "")
    lost = Counter({lost_on * DAY: lines} if lost_on else {})
    return Writing(commit, "a.py", CODE, lines, lines - lost.total(), lost, Counter())


def test_a_few_old_lines_do_not_speak_for_all():
    lasted = lifetimes([written(0, 5, lost_on=12), written(25, 95)], 30 * DAY)
    assert (lasted.half_life, lasted.watched, lasted.replaced(14 * DAY)) == (None, 5 * DAY, None)
    assert lifetimes([written(0, 10, lost_on=12), written(25, 90)], 30 * DAY).half_life == 12 * DAY


def test_a_loss_that_is_dated_after_the_end_has_not_happened():
    lasted = lifetimes([written(0, 10, lost_on=60)], 30 * DAY)
    assert (lasted.lines, lasted.half_life, lasted.watched) == (10, None, 30 * DAY)
