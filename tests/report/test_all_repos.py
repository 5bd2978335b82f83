"""One person's work in many repositories."""

import shutil

import pytest

from tests.report.work import COLLEAGUE, code, spiral
from tests.sandbox import Repo
from vibe_hooks.git.repository import Repository
from vibe_hooks.store.registry import remember


def another(user, path, email=None):
    there = user.at(Repo.create(path))
    if email:
        there.repo.git("config", "user.email", email)
    return there


def install(*users):
    for user in users:
        remember(Repository.at(str(user.repo.path)))


@pytest.fixture
def outside(user, tmp_path):
    return user.at(Repo(tmp_path))


def test_it_adds_up_ones_own_work_wherever_it_is_run(user, outside, tmp_path):
    work = another(user, tmp_path / "job/repo", "dev@job.example")
    unknown = another(user, tmp_path / "without-hooks")
    spiral(user)
    spiral(work, attempts=4)
    work.commit({"theirs.py": code("theirs", 5)}, env=COLLEAGUE)
    spiral(unknown)
    install(user, work)
    report = outside.json("report", "--all-repos")
    assert report.keys() == user.json("report").keys()
    assert report == user.json("report", "--all-repos")
    assert (report["commits"], report["spiral_minutes"]) == (7, 50)
    assert [(each["name"], each["commits"]) for each in report["repositories"]] == [
        ("job/repo", 4),
        ("repo", 3),
    ]
    assert [file["path"] for file in report["hot_files"]] == ["job/repo/login.py", "repo/login.py"]
    assert [each["minutes"] for each in report["stretches"]] == [75]  # one person, one stretch
    assert outside.json("report", "--all-repos", "--all-authors")["commits"] == 8
    for name in ("text", "markdown", "html"):
        printed = outside.run("report", "--all-repos", "--format", name).stdout
        assert "Your week in 2 repositories" in printed
        assert "job/repo/login.py" in printed
    assert "ok = f(" in printed


def test_two_clones_count_once(user, outside, tmp_path):
    spiral(user)
    user.repo.git("clone", "-q", ".", tmp_path / "second")
    second = user.at(Repo(tmp_path / "second"))
    second.commit({"more.py": code("more", 5)})
    install(user, second)
    report = outside.json("report", "--all-repos")
    assert (report["commits"], len(report["spirals"]), report["survival"]["lines"]) == (4, 1, 8)


def test_one_that_is_broken_or_gone_is_named(user, outside, tmp_path):
    broken, gone = another(user, tmp_path / "broken"), another(user, tmp_path / "gone")
    spiral(user)
    install(user, broken, gone)
    broken.repo.write({".vibe-check/config.toml": "[spiral"})
    shutil.rmtree(gone.repo.path)
    report = outside.json("report", "--all-repos")
    assert report["commits"] == 3
    named = [(n["kind"], n["repository"].rpartition("/")[2]) for n in report["notices"]]
    assert named == [("left-out", "broken"), ("not-found", "gone")]
    outside.run("report", "--all-repos", "--fail-under=0.1", status=2)
    user.repo.run("bash", "-c", report["notices"][1]["command"])
    assert len(outside.json("report", "--all-repos")["notices"]) == 1


@pytest.mark.parametrize("name", ["text", "json", "markdown", "html"])
def test_without_any_it_says_how_to_add_one(outside, name):
    assert "No repository is known" in outside.run("report", "--all-repos", "--format", name).stdout


def test_the_timeline_names_each_spirals_repository(user, outside):
    spiral(user, "src/login.py")
    install(user)
    page = outside.run("report", "--all-repos", "--format=html").stdout
    assert f"<span>{user.repo.path.name}: login.py</span>" in page
