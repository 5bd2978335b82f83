"""Text and Markdown, and that every format tells the same."""

import html
import re

import pytest
from markdown_it import MarkdownIt
from rich.cells import cell_len

from tests.report.work import a_week, code, retry, spiral
from vibe_hooks.cli import report as command
from vibe_hooks.render.report.blocks import percent

HOSTILE = "<b>x</b> [red]a|b\\| `c` *d* @team #1 \x1b[31m\u202e"


def words_of(printed):
    without_tags = re.sub(r"<style>.*?</style>|<[^>]+>", " ", printed, flags=re.DOTALL)
    return " ".join(re.sub(r"[|`*]", " ", html.unescape(without_tags)).split())


def test_every_format_gives_the_same_figures(user):
    a_week(user)
    report = user.json("report")
    score, trend = report["score"], report["trend"]
    expected = [
        f"Vibe Score {score['value']:.2f}",
        f"your usual {trend['baseline']:.2f}",
        f"Time lost 30 min in 1 spiral, {30 / report['active_minutes']:.0%} of",
        f"Lines kept {report['lines_kept']['share']:.0%} of 154 new lines; 3 replaced since",
        f"Smoothness {report['smoothness']:.2f}",
        f"{report['survival']['lines']} lines written since 2025-02-07",
        f"Commits that are fixes {report['messages']['rework_ratio']:.0%}",
        "login.py 4 1 (30 min)",
        report["spirals"][0]["ended_by"]["commit"][:7],
        *(finding["fact"] for finding in report["findings"]),
        *(
            f"{each['metric'].replace('_', ' ').capitalize()} {each['value']:.2f}"
            for each in report["drivers"]
        ),
    ]
    for name in ("text", "markdown", "html"):
        words = words_of(user.run("report", "--details", "--format", name).stdout)
        assert [each for each in expected if each not in words] == [], name


def test_the_text_leads_with_time_lines_and_assistants_on_one_screen(user):
    a_week(user)
    user.commit({"more.py": code("more", 5)}, "feat: more\n\nAssisted-by: Claude")
    lines = user.run("report").stdout.splitlines()
    starts = [line[:10] for line in lines if line[:1].strip()]
    assert starts[1:5] == ["Time lost ", "Lines kept", "Smoothness", "Rework by "]
    assert len(lines) <= 32


@pytest.mark.parametrize("name", ["text", "markdown", "html"])
def test_what_has_no_data_gets_no_row(user, name):
    user.commit({"a.py": "a = 1\n"})
    words = words_of(user.run("report", "--details", "--format", name).stdout).lower()
    absent = ("not judged", "not seen", "no data", "velocity", "amnesia", "commit messages")
    assert [each for each in absent if each in words] == []


def test_a_score_that_is_shown_as_a_bands_floor_is_in_that_band(user):
    for number in range(4):  # 2 of 3 gaps are bursts, and no file is churned: 0.697
        user.commit({f"f{number}.py": "a = 1\n"}, after=1 if number > 1 else 10)
    score = user.json("report")["score"]
    assert (round(score["value"], 3), score["band"]) == (0.697, "high")
    done = user.run("report", "--fail-under=0.7", status=1)
    assert "Vibe Score 0.70" in done.stdout
    assert "0.696, is under 0.7" in done.stderr


def test_a_part_is_never_rounded_to_all_or_nothing():
    shares = (0, 0.001, 0.01, 0.99, 0.999, 1)
    assert list(map(percent, shares)) == ["0%", "<1%", "1%", "99%", ">99%", "100%"]


def test_text_fits_80_columns_and_spells_out_escape_codes(user):
    path = "deep/" * 20 + "日本語" * 9 + "/[bold]\x1b.py"
    spiral(user, path, subject=f"fix: {HOSTILE}" + "語" * 90)
    printed = user.run("report", "--details").stdout
    assert max(map(cell_len, printed.splitlines())) <= 80
    assert not re.search("[\x1b\u202e]", printed)
    assert "[bold]\\x1b.py" in printed
    assert "<b>x</b>" in printed


def test_colour_adds_nothing_but_colour(user, monkeypatch):
    spiral(user)
    plain = user.run("report").stdout
    monkeypatch.setattr(command, "wants_colour", lambda: True)
    monkeypatch.setattr("click.utils.should_strip_ansi", lambda *_: False)
    coloured = user.run("report").stdout
    assert coloured != plain
    assert re.sub(r"\x1b\[[\d;]*m", "", coloured) == plain


def test_markup_stays_text_in_markdown(user):
    spiral(user, "<i>_a_|`b.py", subject=f"fix: {HOSTILE}")
    printed = user.run("report", "--format=markdown", "--path", "*.py").stdout
    page = MarkdownIt("commonmark").enable("table").render(printed)
    assert "<code>&lt;i&gt;_a_|`b.py" in page
    assert (
        "&lt;b&gt;x&lt;/b&gt; [red]a|b\\ | `c` *d* @team #1 \\x1b[31m\\u202e still wrong</code>"
        in page
    )
    assert not re.search("<(b|i|em)>", page)


def test_a_files_suffix_implies_the_format_unless_one_is_given(user):
    user.run("report", "-o", "../a.HTML")
    user.run("report", "-o", "../b.html", "--format=text")
    assert (user.repo.path / "../a.HTML").read_text("utf-8").startswith("<!doctype html>")
    assert (user.repo.path / "../b.html").read_text("utf-8").startswith("Your week")


@pytest.mark.parametrize("name", ["text", "json", "markdown", "html"])
def test_odd_bytes_reach_a_file_or_an_ascii_terminal(repo, name):
    for attempt in range(3):
        repo.commit(
            {"caf\udce9.py": f"a = f({attempt})".encode() + b"\xff\n"}, retry(attempt, "fix: né")
        )
    ascii_only = {"PYTHONIOENCODING": "ascii"}
    printed = repo.vibe("report", "--format", name, env=ascii_only).stdout
    assert "caf\\udce9.py" in printed
    assert "\\u258" not in printed
    assert repo.vibe("report", "--format", name, "--output", "../out/file").stdout == ""
    assert "caf\\udce9.py" in (repo.path / "../out/file").read_text(encoding="utf-8")
