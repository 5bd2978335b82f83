"""What counts as lines lost, and which work is advised against or praised."""

import pytest

from tests.report.work import code, spiral, steady_days

DRAFT = "".join(f"def step_{n}():\n    return run({n})\n\n" for n in range(20))
PROSE = "".join(f"Sentence {n}.\n" for n in range(60))


def after(user, *commits):
    for files in commits:
        user.commit(files, after=90)
    user.wait(days=2)
    report = user.json("report")
    kinds = [finding["kind"] for finding in report["findings"]]
    return report["lines_kept"]["replaced"], "short-lived-code" in kinds


@pytest.mark.parametrize(
    "commits",
    [
        [{"a.py": DRAFT}, {"b.py": DRAFT}, {"a.py": None}],
        [{"a.py": DRAFT}, {"a.py": None}, {"b.py": DRAFT}],
        [{"a.py": DRAFT}, {"a.py": None}, {"c.py": "c = 1\n"}, {"a.py": DRAFT}],
        [{"a.py": DRAFT}, {"a.py": ""}, {"a.py": DRAFT}],
        [{"a.py": DRAFT}, {"b.py": code("b", 9) + DRAFT.replace("    ", "\t")}, {"a.py": None}],
        [{"a.md": PROSE[:120]}, {"a.md": PROSE}, {"b.md": PROSE}, {"a.md": None}],
        [{"out.html": code("<p>", 60)}, {"out.html": None}],
        [{"paper.pdf": "%PDF-1.4\n" + code("obj", 60)}, {"paper.pdf": None}],
        [{"output": code("row", 60)}, {"output": None}],
        [{"events.jsonl": code("old", 60)}, {"events.jsonl": code("new", 60)}],
    ],
    ids="copied cut restored emptied merged-into prose stray pdf no-suffix data".split(),
)
def test_moved_restored_and_stray_lines_are_no_rework(user, commits):
    assert after(user, *commits) == (0, False)


@pytest.mark.parametrize(
    ("commits", "expected"),
    [
        ([{"a.py": DRAFT}, {"a.py": None}], (60, True)),
        ([{"a.py": DRAFT}, {"a.py": None}, {"a.py": DRAFT}, {"a.py": None}], (60, True)),
        ([{"a.py": DRAFT}, {"b.py": DRAFT[:200]}, {"a.py": code("new", 3)}], (60, True)),
        ([{"a.py": DRAFT}, {"b.py": DRAFT.replace("run(7)", "go()")}, {"a.py": None}], (1, False)),
        ([{"a.py": DRAFT}, {"b.py": DRAFT.replace("run(1", "go(")}, {"a.py": None}], (11, False)),
        ([{"a.py": "a = 1\n" + "  \n" * 60}, {"a.py": "a = 1\n"}], (60, False)),
        ([{"out.html": code("<p>", 60)}, {"out.html": code("<b>", 60)}], (60, False)),
    ],
)
def test_lines_whose_text_is_gone_are(user, commits, expected):
    assert after(user, *commits) == expected


def test_advice_on_a_workflow_is_not_to_write_a_test(user):
    for _ in range(2):
        spiral(user, ".github/workflows/ci.yml", subject="fix(ci): cache")
        user.wait(days=1)
    costliest, recurring = (each["advice"] for each in user.json("report")["findings"])
    assert "CI job locally" in costliest
    assert "your own machine" in recurring


def test_one_long_spiral_at_night_is_no_pattern(user):
    steady_days(user, 4)
    user.wait(13 * 60)
    spiral(user, attempts=12)
    assert [each["kind"] for each in user.json("report")["findings"]][:2] == [
        "costliest-spiral",
        "steady-stretch",
    ]


def test_lines_are_followed_through_a_merge_with_a_conflict_and_a_rename(user):
    git, base = user.repo.git, code("base", 30)
    user.commit({"a.py": base + "x = 0\n"})
    user.wait(days=20)
    git("switch", "-qc", "topic")
    user.commit({"a.py": code("top", 4) + base + "x = 1\n"})
    git("switch", "-q", "main")
    user.commit({"a.py": None, "b.py": base + "x = 2\n" + code("end", 3)})
    git("merge", "topic", check=False)
    user.commit({"b.py": code("top", 4) + base + "x = 3\n" + code("end", 3)}, "merge")
    user.commit({"b.py": code("top", 3) + base + "x = 3\n" + code("end", 1)})
    assert user.json("report")["lines_kept"] == {"share": 1 - 3 / 7, "written": 7, "replaced": 3}


@pytest.mark.parametrize(
    ("wait", "commits", "praised"), [(0, 4, True), (0, 26, False), (13 * 60, 4, False)]
)
def test_only_a_stretch_worth_repeating_is_praised(user, wait, commits, praised):
    """Not one of 19 hours, and not one at night."""
    user.wait(wait)
    for number in range(commits):
        user.commit({f"f{number}.py": code(f"f{number}", 10)}, after=45)
    user.wait(days=2)
    assert [each["kind"] for each in user.json("report")["findings"]] == [
        "steady-stretch"
    ] * praised


def test_a_lines_fate_does_not_depend_on_how_far_back_the_report_reads(user):
    user.commit({"old.py": code("shared", 10)})
    user.wait(days=80)
    user.commit({"new.py": code("shared", 10) + code("own", 2)}, "feat: a\n\nAssisted-by: Claude")
    user.commit({"new.py": code("own", 2)})
    user.wait(days=2)
    week, month = (user.json("report", "--since", f"{days} days ago") for days in (7, 30))
    assert week["assistants"] == month["assistants"]
    assert week["assistants"][0]["within_hour"] == pytest.approx(10 / 12)
