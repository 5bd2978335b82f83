"""Which commits a report covers, and what it says when it cannot cover them."""

import json
import shlex
import sys

import pytest

from tests.report.work import COLLEAGUE, code, spiral, steady_days
from tests.sandbox import Repo, dated, minutes_ago
from vibe_hooks import clock

FORMATS = ("text", "json", "markdown", "html")


def follow_advice(user):
    (notice,) = user.json("report")["notices"]
    words = shlex.split(notice["command"])
    return user.json(*words[words.index("report") :])


@pytest.mark.parametrize("name", FORMATS)
def test_an_empty_repository_has_a_report(user, name):
    assert "no commits yet" in user.run("report", "--format", name).stdout


def test_the_contracts_keys_are_there_and_null_without_data(repo):
    report = repo.json("report")
    assert (report["schema_version"], report["commits"], report["spirals"]) == (1, 0, [])
    metrics = ("file_churn", "time_spiral", "velocity_anomaly", "code_stability")
    assert report["score"] == {"provisional": True, **dict.fromkeys(("value", "band", *metrics))}
    five = "trust_pass_rate rework_ratio debug_spiral_minutes flow_efficiency iteration_velocity"
    assert report["messages"] == dict.fromkeys(five.split())


def test_the_default_is_ones_own_last_week(user):
    user.commit({"old.py": "a = 1\n"})
    user.wait(days=7, minutes=1)
    user.commit({"new.py": "a = 1\n"})
    user.commit({"theirs.py": "a = 1\n"}, env=COLLEAGUE)
    user.commit({"more.py": "a = 1\n"}, env=COLLEAGUE)
    counts = [
        user.json("report", *options)["commits"]
        for options in ((), ["--author=Colleague@example.com"], ["--all-authors"], ["--since=8d"])
    ]
    assert counts == [1, 2, 3, 2]


def test_a_range_has_no_default_cut_and_is_compared_with_the_work_before(user):
    steady_days(user, 3)
    user.repo.git("switch", "-qc", "topic")
    spiral(user)
    user.wait(days=40)
    report = user.json("report", "main..HEAD")
    assert (report["commits"], report["since"], len(report["spirals"])) == (3, None, 1)
    assert [period["commits"] for period in report["trend"]["periods"]] == [0, 0, 0, 9, 3]
    assert user.run("report", "main..HEAD").stdout.startswith("Your work, 2025-03-06\n")


def test_until_stands_for_now(user):
    steady_days(user, 8)
    spiral(user)
    then = user.json("report", "--since", "3 days ago")
    until = clock.iso(user.calendar.now)
    spiral(user)
    user.commit(dict.fromkeys((p.name for p in user.repo.path.glob("part_*")), "gone = 1\n"))
    user.wait(days=30)
    assert user.json("report", "--until", until, "--since", "3 days ago") == then
    assert then["spirals"][0]["ending"] == "open"


def test_work_on_another_local_branch_counts_and_its_rebased_copy_does_not(user):
    git = user.repo.git
    user.commit({"old.py": code("old", 5)})
    user.wait(days=20)
    git("switch", "-qc", "topic")
    spiral(user)
    git("switch", "-q", "main")
    report = user.json("report")
    assert (report["commits"], len(report["spirals"]), report["notices"]) == (3, 1, [])
    assert report["lines_kept"] == {"share": pytest.approx(1 / 3), "written": 3, "replaced": 2}
    user.commit({"main.py": code("main", 4)})
    git("branch", "before-rebase", "topic")
    git("rebase", "-q", "main", "topic", env=dated(user.calendar.now))
    report = user.json("report")
    assert (report["commits"], len(report["spirals"]), report["spiral_minutes"]) == (4, 1, 20)
    assert (report["lines_kept"]["written"], report["lines_kept"]["replaced"]) == (7, 2)
    assert user.json("report", "main", "--since=7d")["commits"] == 1
    user.wait(days=30)
    git("switch", "-q", "--orphan", "empty")
    assert follow_advice(user)["commits"] == 4


@pytest.mark.parametrize("then", [("switch", "-q", "topic"), ("merge", "-m", "merge", "topic")])
def test_picked_copies_count_once_from_either_branch_and_once_merged(user, then):
    git = user.repo.git
    user.commit({"old.py": code("old", 5)})
    git("switch", "-qc", "topic")
    spiral(user)
    git("switch", "-q", "main")
    user.commit({"main.py": code("main", 4)})
    git("cherry-pick", "main..topic", env={"GIT_COMMITTER_DATE": f"@{user.calendar.now} +0000"})
    git(*then, env=dated(user.calendar.now))
    report = user.json("report")
    assert (report["commits"], len(report["spirals"]), report["spiral_minutes"]) == (5, 1, 20)
    assert (report["lines_kept"]["written"], report["lines_kept"]["replaced"]) == (12, 2)


def test_a_commit_that_is_rebased_later_brings_no_later_work_into_a_past_report(user):
    git = user.repo.git
    user.commit({"a.py": code("a", 10)})
    git("switch", "-qc", "topic")
    user.commit({"b.py": code("b", 5)})
    user.wait(days=2)
    then, until = user.json("report"), clock.iso(user.calendar.now)
    git("switch", "-q", "main")
    user.commit({"a.py": code("anew", 10)})
    git("cherry-pick", "topic", env={"GIT_COMMITTER_DATE": f"@{user.calendar.now} +0000"})
    git("branch", "-D", "topic")
    past = user.json("report", "--until", until)
    assert (past["commits"], past["score"]) == (2, then["score"])
    assert past["lines_kept"] == {"share": 1, "written": 15, "replaced": 0}


def test_a_warned_spiral_outlasts_a_squash_and_is_in_no_earlier_revision(user):
    user.calendar.now = minutes_ago(50)  # the hook runs on the real clock
    user.run("install")
    before = user.commit({"a.py": "a = 1\n"})
    spiral(user)
    user.repo.git("reset", "--soft", before)
    user.commit({}, "fix(login): token expiry", after=1)
    (found,) = user.json("report")["spirals"]
    assert (found["kind"], found["attempts"], found["minutes"]) == ("behaviour", 3, 20)
    assert "squashed away" in user.run("report", "--format=html").stdout
    assert user.json("report", before)["spirals"] == []


def test_a_colleagues_branch_and_a_tools_store_are_not_ones_work(user):
    user.commit({"a.py": code("a", 10)})
    user.repo.git("switch", "-qc", "to-review")
    user.commit({"theirs.py": code("theirs", 10)}, env=COLLEAGUE)
    user.repo.git("switch", "-q", "--orphan", "checkpoints")
    user.commit({"state.json": "{}\n"})
    user.repo.git("switch", "-q", "main")
    assert user.json("report", "--all-authors")["commits"] == 1
    assert user.json("report", "--author=colleague@example.com")["commits"] == 1


def test_a_branch_that_deletes_lines_does_not_take_them_from_head(user):
    user.commit({"a.py": code("a", 10)})
    user.repo.git("switch", "-qc", "experiment")
    user.commit({"a.py": ""})
    user.repo.git("switch", "-q", "main")
    assert user.json("report")["lines_kept"]["share"] == 1


def test_a_spiral_that_the_start_cuts_has_one_length(user):
    spiral(user, attempts=6)
    since = f"--since={clock.iso(user.calendar.now - 5 * 60)}"
    report = user.json("report", since)
    rows = (report, *report["stretches"], *report["repositories"])
    assert [row["spiral_minutes"] for row in rows] == [report["spirals"][0]["minutes"]] * 3
    assert (report["commits"], report["spiral_minutes"], report["active_minutes"]) == (1, 50, 50)
    printed = user.run("report", since).stdout
    assert "Time lost   50 min" in printed
    assert "(before the period)" in printed


def test_a_renamed_file_keeps_its_spirals(user):
    user.commit({"login.py": "ok = 1\n"})
    user.wait(days=1)
    spiral(user)
    for old, new in (("login.py", "auth.py"), ("auth.py", "session.py")):
        user.wait(days=1)
        user.repo.git("mv", old, new)
        user.commit({}, "rename")
    for options in ([], ["--path=session.py"]):
        report = user.json("report", *options)
        (file,) = report["hot_files"]
        assert (file["path"], file["commits"], file["spirals"]) == ("session.py", 6, 1)
        assert [each["path"] for each in report["spirals"]] == ["session.py"]
    assert "ok = f(" in user.run("report", "--format=html").stdout


def test_without_commits_of_ones_own_it_tells_how_to_see_others(user):
    spiral(user, env=COLLEAGUE)
    assert "You have no commits in this period. Others have 3" in user.run("report").stdout
    assert follow_advice(user)["commits"] == 3
    user.wait(days=100)
    assert follow_advice(user)["commits"] == 3


def test_a_name_for_an_address_and_an_end_before_the_first_commit_are_explained(user):
    spiral(user)
    assert "takes an email address" in user.run("report", "--author=Dev").stdout
    assert "no commits before 2025-03-03T00:00" in user.run("report", "--until=2025-03-03").stdout


def test_without_an_identity_it_covers_everybody(user, home):
    spiral(user)
    (home / ".gitconfig").write_text("[user]\nuseConfigOnly = true\n")
    done = user.run("report", "--format=json")
    assert json.loads(done.stdout)["commits"] == 3
    assert "user.email" in done.stderr


def test_a_path_is_a_glob_or_taken_from_the_current_folder(user):
    spiral(user, "src/login.py")
    user.commit({"tools/src/x.js": "a = 1\n"})
    assert user.json("report", "--path", "*.js")["spirals"] == []
    assert user.json("report", "--path", "*.js", "--path", "login.py")["commits"] == 4
    assert user.json("report", "--path", "src", cwd="tools")["commits"] == 1
    assert "touch these paths" in user.run("report", "--path", "nothing").stdout


def test_the_team_report_names_nobody(user):
    spiral(user)
    spiral(user, "theirs.py", env=COLLEAGUE)
    user.commit({"more.py": "a = 1\n"}, "more\n\nAssisted-by: A Colleague", env=COLLEAGUE)
    for name in FORMATS:
        printed = user.run("report", "--all-authors", "--format", name).stdout
        assert "theirs.py" in printed
        assert not any(word in printed for word in ("example.com", "olleague", "Dev"))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--since", "01/02/2025"], "--since"),
        (["--until", "soon"], "--until"),
        (["--since", "2031-01-01"], "lies after"),
        (["nowhere..HEAD"], "nowhere"),
        (["--author", "a@example.com", "--all-authors"], "either"),
        (["main", "--all-repos"], "--since"),
        (["--fail-under", "70"], "0 to 1"),
        (["--fail-under", "nan"], "0 to 1"),
        (["--output", "."], "directory"),
    ],
)
def test_wrong_usage_is_named(user, options, words):
    user.commit({"a.py": "a = 1\n"})
    assert words in user.run("report", *options, status=2).stderr


def test_fail_under(user):
    assert "no commits" in user.run("report", "--fail-under=0.1", status=2).stderr
    assert "no score" in user.run("report", "--fail-under=0").stderr
    spiral(user)  # file churn 0 and time spiral 1 make 0.25 / 0.55
    user.run("report", "--fail-under=45%")
    done = user.run("report", "--fail-under=0.46", status=1)
    assert "Vibe Score 0.45" in done.stdout
    assert "0.454, is under 0.46" in done.stderr


def clone(user, tmp_path, *options):
    user.repo.git("config", "uploadpack.allowFilter", "true")
    user.repo.git("clone", "-q", *options, user.repo.path.as_uri(), tmp_path / "clone")
    return user.at(Repo(tmp_path / "clone"))


def test_a_shallow_clone_is_named_and_never_passes(user, tmp_path):
    for number in range(4):
        user.commit({f"f{number}.py": code("x", 5)})
    there = clone(user, tmp_path, "--depth=2")
    assert all("shallow clone" in there.run("report", "--format", f).stdout for f in FORMATS)
    assert there.json("report")["survival"]["lines"] == 5
    for options in (["--fail-under=0"], ["--fail-under=0.1"], ["HEAD~3..HEAD"]):
        assert "git fetch --unshallow" in there.run("report", *options, status=2).stderr


def test_a_partial_clone_is_named_and_never_passes(user, tmp_path):
    spiral(user)
    there = clone(user, tmp_path, "--filter=blob:none")
    done = there.run("report", "--fail-under=0.1", "--format=html", status=2)
    assert "lacks their content" in done.stdout
    assert "lacks their content" in done.stderr


def test_any_date_and_zone_can_be_reported(user):
    for date in ("@0 +0000", "@86400 -1200", "@1740990000 +9959", "@99999999999 +0000"):
        user.commit({"a.py": f"a = f('{date}')\n"}, env={"GIT_AUTHOR_DATE": date})
    user.commit({})
    for options in ([], ["HEAD"], ["--until=1970-01-03"], ["--since=1900-01-01"]):
        assert all(
            "Vibe" in user.run("report", *options, "--format", f).stdout for f in FORMATS[2:]
        )
    assert user.json("report", "HEAD")["commits"] == 4


def test_it_writes_no_state_and_loads_no_numpy(repo, home):
    repo.commit({"a.py": "a = 1\n"})
    before = sorted([*repo.path.rglob("*"), *home.rglob("*")])
    for name in ("text", "html"):
        argv = (sys.executable, "-Ximporttime", "-m", "vibe_hooks", "report", "--format", name)
        imported = repo.run(*argv).stderr
        assert "vibe_hooks.report.figures" in imported
        assert "numpy" not in imported
    assert sorted([*repo.path.rglob("*"), *home.rglob("*")]) == before
