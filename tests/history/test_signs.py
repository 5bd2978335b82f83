"""Runs of commits as people make them: which are spirals, of what kind, and by what signs."""

import json
import re
from pathlib import Path

import pytest

from tests.history.work import Work, source
from tests.sandbox import Repo, minutes_ago
from vibe_hooks import clock
from vibe_hooks.signals.signs import RULES
from vibe_hooks.signals.subjects import Subject

WORKFLOW = ".github/workflows/ci.yml"
STEPS = "jobs:\n  test:\n    steps:\n      - run: npm ci\n"


def same_line(path, *subjects):
    return [(subject, {path: source(line5=f"limit = {n}")}) for n, subject in enumerate(subjects)]


def appended(path, start, *subjects):
    lines = [f"      - run: install {n}\n" for n in range(len(subjects))]
    return [(each, {path: start + "".join(lines[: n + 1])}) for n, each in enumerate(subjects)]


def notebook(code, output):
    cell = {"outputs": [{"text": [f"{output}\n"]}], "execution_count": output, "source": [code]}
    return json.dumps({"cells": [cell]}, indent=1)


SPIRALS = {
    "a workflow": ("ci", appended(WORKFLOW, STEPS, "fix shell", "fix runner", "fix cache")),
    "a manifest's indent": (
        "deploy",
        [("fix: pod", {"k8s/pod.yaml": f"spec:\n{' ' * n}image: app\n"}) for n in (1, 2, 4)],
    ),
    "a Dockerfile": ("deploy", same_line("Dockerfile", "Add image", "Fix path", "Fix start")),
    "a script": ("build", same_line("build.sh", "Add build", "Fix quoting", "Fix the flag")),
    "a rising timeout": (
        "test",
        same_line("test_app.py", *(f"Raise the timeout to {n}" for n in (10, 30, 60))),
    ),
    "a bug through three files": (
        "behaviour",
        [
            (f"fix: login redirect loop in the {name}", {f"{name}.py": source(line5="go()")})
            for name in ("router", "session", "cookies")
        ],
    ),
    "a style that will not apply": (
        "looks",
        same_line("app.css", "Fix the hidden menu", "Fix hidden menu", "Menu is still hidden"),
    ),
    "wip": ("behaviour", same_line("app.py", "wip", "wip", "wip")),
    "German": ("behaviour", same_line("app.py", "Grenze setzen", "andere Zahl", "neuer Wert")),
    "Japanese": ("behaviour", same_line("app.py", "上限を設定", "値を変更", "もう一度")),
    "a notebook": ("behaviour", [("wip", {"a.ipynb": notebook(f"x = {n}", n)}) for n in range(3)]),
}
NO_SPIRALS = {
    "growth": same_line("app.py", "feat: add a limit", "feat: per user", "refactor: name it"),
    "steps in plain words": same_line(
        "app.py", "Read the limit from a file", "Count calls by user", "Show it in the footer"
    ),
    "tuning": same_line("app.py", "style: padding", "style: less padding", "Tweak the padding"),
    "a style sheet": same_line("app.css", "wip", "wip", "wip"),
    "a review": same_line("app.py", "Fix limit", "fix: address review", "fix: review feedback"),
    "issues": same_line("app.py", *(f"fix: limit (#{n})" for n in (11, 12, 13))),
    "a changelog entry each": [
        (subject, {**files, "CHANGELOG.md": "- fixed\n" * (n + 1)})
        for n, (subject, files) in enumerate(same_line("app.py", "fix: a", "fix: b", "fix: c"))
    ],
    "guards": same_line("app.py", "fix: guard size", "fix: validate names", "fix: prevent gaps"),
    "a fix of finished work": same_line("app.py", "Cap it (#4)", "fix: sign", "feat: round it"),
    "separate fixes": [
        (f"fix: {name}", {f"{name}.py": source(line5="go()")}) for name in ("users", "cart", "mail")
    ],
    "a machine's updates": same_line("pod.yaml", *["build: automatic update of app"] * 3),
    "releases": [(f"v1.{n}", {"package.json": f'{{\n"version": "1.{n}"\n}}'}) for n in range(3)],
    "a noun": [
        (f"Task attempt {id} - Final changes", {f"{id}.py": "x = 1\n"}) for id in ("a1f", "b2", "c")
    ],
    "a notebook run again": [("wip", {"a.ipynb": notebook("x = 1", n)}) for n in range(4)],
}


def play(repo, commits):
    paths = {path for _, files in commits for path in files}
    start = {path: STEPS if path == WORKFLOW else source() for path in paths if "ipynb" not in path}
    repo.commit(start, "start", at=minutes_ago(9000))
    for number, (subject, files) in enumerate(commits):
        repo.commit(files, subject, at=minutes_ago(60 - 5 * number))
    return repo.json("replay")["warnings"]


@pytest.mark.parametrize("name", SPIRALS)
def test_a_chase_is_warned_of_at_its_third_attempt(repo, name):
    kind, commits = SPIRALS[name]
    (warning,) = play(repo, commits)
    assert (warning["commit"], warning["kind"], warning["attempts"]) == (repo.head(), kind, 3)
    assert set(warning["paths"]) == {path for _, files in commits for path in files}
    assert warning["evidence"]


@pytest.mark.parametrize("name", NO_SPIRALS)
def test_other_work_is_left_in_peace(repo, name):
    assert play(repo, NO_SPIRALS[name]) == []


def test_a_body_that_admits_failure_is_quoted(repo):
    body = "Read it earlier\n\ndiff --git a/x b/x\nThe previous fix did not help."
    (warning,) = play(repo, same_line("app.py", "Set the limit", "fix: the limit", body))
    assert warning["paths"] == ["app.py"]
    assert warning["evidence"][0] == {"sign": "said", "text": 'you wrote "previous fix"'}


SURE = {
    "the author's word": same_line("app.py", "Add a limit", "fix: the limit", "fix: limit again"),
    "a loop through CI": SPIRALS["a workflow"][1],
    "a remedy undone": [
        (subject, {"app.py": source(line5=f"limit = {value}")})
        for subject, value in (("fix: limit", 1), ("fix: more calls", 2), ("fix: limit", 1))
    ],
}


@pytest.mark.parametrize("name", SURE)
def test_strong_evidence_makes_it_sure(repo, name):
    assert [warning["sure"] for warning in play(repo, SURE[name])] == [True]


def test_weaker_evidence_is_one_question_until_more_comes(work, repo):
    def fix(value, subject="fix: the limit"):
        return work.commit({"app.py": source(line5=f"limit = {value}")}, subject)

    said = [fix(value) for value in range(5)]
    assert said[2].startswith("vibe-hooks: spiral? ")
    assert said[:2] + said[3:] == [""] * 4
    report = repo.json("report")
    assert [(each["sure"], each["attempts"]) for each in report["spirals"]] == [(False, 5)]
    assert (report["spiral_minutes"], report["findings"]) == (0, [])
    assert "Possible spirals" in repo.vibe("report").stdout

    assert 'Signs: you wrote "still"' in fix(5, "fix: the limit is still wrong")
    assert fix(6) == "vibe-hooks: spiral in app.py:5, 7th attempt in 30 min\n"
    assert repo.json("report")["spiral_minutes"] == 30
    assert [each["sure"] for each in repo.json("replay")["warnings"]] == [False, True, True]


@pytest.mark.parametrize(
    ("subject", "word"),
    [
        ("try the old driver", "try"),
        ("fix: still crashes when empty", "still"),
        ("fix: try README.md when resolving ids", ""),
        ("fix: hide the button while it is still loading", ""),
        ("feat: an undo button", ""),
        ("fix: close the file in finally", ""),
    ],
)
def test_a_word_that_describes_the_code_is_not_the_authors_word(subject, word):
    assert Subject(subject).retry == word


@pytest.mark.parametrize(
    "subjects",
    [["fix: round the corners of the panel"], ["feat: a footer", "fix: wheel scrolling in it"]],
)
def test_another_symptom_or_a_feature_is_no_further_attempt(repo, subjects):
    wheel = ["fix: wheel scrolling", "fix: wheel scrolling again", "fix: wheel still skips"]
    commits = [
        (subject, {"app.py": source(line5="\n".join(f"go({k})" for k in range(n + 1)))})
        for n, subject in enumerate(wheel + subjects)
    ]
    assert [warning["attempts"] for warning in play(repo, commits)] == [3]


@pytest.mark.parametrize(
    ("subject", "files"),
    [
        ("Take the attempts back", {"app.py": source()}),
        ("feat: a limit for each user", {"app.py": source(line5="limit = users()")}),
        ("fix: read the limit", {"app.py": source(line5="load()"), "test_app.py": "go()"}),
    ],
)
def test_a_spiral_ends_when_the_work_moves_on(repo, subject, files):
    play(repo, SURE["the author's word"])
    assert repo.json("report")["spirals"][0]["ending"] == "open"
    repo.commit(files, subject)
    assert repo.json("report")["spirals"][0]["ending"] != "open"
    assert repo.json("status")["spiral"] is None
    assert repo.json("replay")["warned_commits"] == 1


def test_the_manual_lists_the_signs_as_they_are():
    page = (Path(__file__).parents[2] / "docs/spirals.md").read_text(encoding="utf-8")
    rows = re.findall(r"(?m)^\| `([\w-]+)` \| ([+-]\d) \| (\w*) ?\|", page)
    expected = [(name, f"{rule.points:+}", rule.strength) for name, rule in RULES.items()]
    assert rows == expected


def test_a_raised_min_share_asks_for_rewritten_lines(repo):
    repo.write({".vibe-check/config.toml": "[spiral]\nmin_share = 0.5\n"})
    assert play(repo, SPIRALS["a workflow"][1]) == []


@pytest.mark.parametrize("pushes", [False, True])
def test_a_push_between_attempts_is_a_sign_that_replay_remembers(repo, tmp_path, pushes):
    work = Work(repo).begin({WORKFLOW: STEPS})
    repo.git("remote", "add", "origin", Repo.create(tmp_path / "origin", "--bare").path)
    for subject, files in appended(WORKFLOW, STEPS, "wip", "wip", "wip"):
        said = work.commit(files, subject)
        if pushes:
            repo.git("push", "-q", "origin", "main")
    assert ("was pushed" in said) == pushes
    repo.git("remote", "remove", "origin")
    assert [warning["sure"] for warning in repo.json("replay")["warnings"]] == [pushes]


@pytest.mark.parametrize("fails", [False, True])
def test_an_agents_failing_check_between_attempts_is_a_sign(work, repo, fails):
    for subject, files in same_line("app.py", "wip", "wip", "wip"):
        said = work.commit(files, subject)
        record = {"v": 1, "kind": "command-failure", "at": clock.iso(work.now + 60)}
        with open(repo.path / ".git/vibe-hooks/journal.jsonl", "a") as journal:
            journal.write(json.dumps(record | {"command": "pytest"}) + "\n" if fails else "")
    assert ("`pytest` failed after an attempt" in said) == fails


def test_timeline_says_why_a_third_attempt_did_not_warn(repo):
    play(repo, NO_SPIRALS["a review"])
    reasons = [touch["why_silent"] for touch in repo.json("timeline", "app.py")["touches"]]
    assert reasons[:3] == [None] * 3
    assert reasons[3].startswith("it answers a review or an issue")
    assert "no warning: it answers a review" in repo.vibe("timeline", "app.py").stdout


def test_timeline_names_a_pause_that_was_too_long(work, repo):
    for value in (1, 2, 3):
        work.attempt(value, minutes=70)
    assert "60 minutes or more apart" in repo.vibe("timeline", "app.py").stdout


def test_a_warned_spiral_stays_in_the_week_after_a_squash(work, repo):
    for value in (1, 2, 3, 4):
        work.attempt(value)
    before = repo.json("report")["spirals"]
    repo.git("reset", "--soft", "HEAD~4")
    assert work.commit({}, "Set the timeout") == ""
    repo.git("clean", "-fdx")
    assert repo.json("replay")["warnings"] == []
    after = repo.json("report")["spirals"]
    assert [(each["attempts"], each["minutes"]) for each in after] == [(4, 15)]
    assert after[0]["chain"] == before[0]["chain"]


def test_rebased_copies_count_once(work, repo):
    work.git("branch", "copy")
    for value in (1, 2, 3):
        work.attempt(value)
    work.git("switch", "copy")
    work.commit({"README.md": "Hello\n"})
    work.git("cherry-pick", "main~3..main")
    work.git("merge", "main", "-m", "merge")
    assert [each["attempts"] for each in repo.json("report")["spirals"]] == [3]
    assert repo.json("replay")["warned_commits"] == 1


def test_the_journal_grows_in_step_with_the_amends(work, repo):
    sizes = []
    work.attempt(0)
    for value in range(1, 37):
        said = work.attempt(value, "--amend", minutes=1)
        sizes.append((repo.path / ".git/vibe-hooks/journal.jsonl").stat().st_size)
    assert "37th attempt" in said
    assert sizes[35] - sizes[25] < 1.1 * (sizes[25] - sizes[15])
    assert repo.json("replay")["warnings"][-1]["attempts"] == 37
