"""What the post-commit hook says, and when it keeps quiet."""

import re
import sys

import pytest

from tests.history.work import Work, source


def test_the_third_attempt_warns_with_its_evidence(work, repo):
    assert work.attempt(1) == work.attempt(2, minutes=20) == ""
    said = work.attempt(3, minutes=20)
    ids = [repo.head(f"HEAD~{n}")[:7] for n in (2, 1, 0)]
    assert said.splitlines() == [
        "vibe-hooks: spiral in app.py:5, 3rd attempt in 40 min",
        f"  {ids[0]}  40 min ago  try 1",
        f"  {ids[1]}  20 min ago  try 2",
        f"  {ids[2]}    just now  try 3",
        '  Signs: you wrote "try"; most of an attempt was replaced by the next; '
        "the same place was changed again.",
        "  Find the cause before the next fix, with a test that shows the failure.",
        "  See what was tried, and the way out: vibe-hooks status",
        "  Take the attempts back: vibe-hooks rewind",
        "  Not a spiral? vibe-hooks mute app.py --wrong",
    ]
    assert work.attempt(4) == "vibe-hooks: spiral in app.py:5, 4th attempt in 45 min\n"
    assert repo.status() == ""


def test_edits_to_different_parts_are_no_spiral(work):
    lines = {}
    for number in (2, 9, 16, 3):
        lines[f"line{number}"] = f"other_{number} = 1"
        assert work.commit({"app.py": source(**lines)}) == ""


def test_lines_are_followed_as_they_shift(work):
    work.attempt(1)
    work.commit({"app.py": "a = 1\nb = 2\n" + source(line5="timeout = 2")})
    assert "app.py:7 " in work.commit({"app.py": "a = 1\nb = 2\n" + source(line5="timeout = 3")})


def test_a_return_to_an_earlier_version_is_named(work, repo):
    work.attempt(1)
    first = repo.head()
    work.attempt(2)
    assert f"back at the earlier version of {first[:7]}" in work.attempt(1)


def test_starting_again_from_before_the_spiral_is_not_scolded(work):
    assert "spiral" in [work.attempt(value) for value in (1, 2, 3)][-1]
    assert work.commit({"app.py": source()}) == ""


@pytest.mark.parametrize(("minutes", "warns"), [(59, True), (60, False), (-10, True)])
def test_the_window_is_an_hour_either_way(work, minutes, warns):
    work.attempt(1)
    work.attempt(2, minutes=59)
    said = work.attempt(3, minutes=minutes)
    assert ("spiral" in said) == warns
    assert not re.search(r"-\d+ (s|min)", said)


def test_someone_elses_lines_are_not_your_attempts(work):
    work.attempt(1)
    work.attempt(2, env={"GIT_AUTHOR_EMAIL": "other@example.com"})
    assert work.attempt(3) == ""


def test_the_mailmap_joins_addresses(work):
    work.attempt(1, env={"GIT_AUTHOR_EMAIL": "Laptop@example.com"})
    work.attempt(2)
    work.commit({".mailmap": "<dev@example.com> <laptop@example.com>\n"})
    assert "3rd attempt" in work.attempt(3)


def test_a_small_part_of_a_large_commit_is_no_spiral(work):
    work.attempt(1)
    work.attempt(2)
    assert (
        work.commit({"app.py": source(line5="timeout = 3"), "new.py": source()[:90] + "x\n"}) == ""
    )


@pytest.mark.parametrize("path", ["README.md", "package-lock.json", "data/rows.json", "dist/a.js"])
def test_docs_data_and_generated_files_are_left_out(work, path):
    assert [work.attempt(value, path=path) for value in range(3)] == [""] * 3


def test_globs_change_what_is_watched(work):
    settings = (
        '[tool.vibe-hooks.spiral]\ninclude = ["*.md"]\nexclude = ["**/app.py"]\nattempts = 2\n'
    )
    work.commit({"pyproject.toml": settings})
    assert [work.attempt(value) for value in range(3)] == [""] * 3
    work.attempt(1, path="skills/plan.md")
    assert "spiral in skills/plan.md:5, 2nd" in work.attempt(2, path="skills/plan.md")


def test_a_misspelt_setting_is_named_and_the_hook_goes_on(work, repo):
    repo.write({".vibe-check/config.toml": "[spiral]\n\nwindow_minuts = 5\n"})
    said = [work.attempt(value) for value in range(3)]
    assert "config.toml:3: unknown setting spiral.window_minuts" in said[0]
    assert "Did you mean spiral.window_minutes?" in said[0]
    assert "3rd attempt" in said[2]
    assert repo.vibe("replay", check=False).returncode == 2


def test_commits_made_with_the_hook_off_are_caught_up(work):
    assert [work.attempt(value, env={"VIBE_HOOKS": "0"}) for value in (1, 2, 3)] == [""] * 3
    assert "4th attempt" in work.attempt(4)


def test_a_mute_silences_this_spiral_only(work, repo):
    assert "no spiral to mute" in repo.vibe("mute", "app.py", check=False).stderr
    for value in (1, 2, 3):
        work.attempt(value)
    assert repo.json("mute", "app.py", "--wrong")["muted"]["attempts"] == 3
    repo.git("clean", "-fdx")
    assert work.attempt(4) == work.attempt(5) == ""
    work.attempt(6, minutes=120)
    work.attempt(7)
    assert "3rd attempt" in work.attempt(8)


def test_a_mute_tells_spirals_apart_when_all_commits_have_one_date(work, repo):
    for value in (1, 2, 3):
        work.attempt(value, minutes=0)
    repo.vibe("mute", "app.py")
    assert work.attempt(4, minutes=0) == ""
    for value in (1, 2, 3):
        files = {"app.py": source(line5="timeout = 4", line15=f"size = {value}")}
        said = work.commit(files, f"size {value}", minutes=0)
    assert "3 commits to app.py:15 " in said


def test_the_warning_recalls_how_the_last_spiral_there_ended(repo):
    work = Work(repo, days_ago=9).begin()
    for value in (1, 2, 3, 4):
        work.attempt(value)
    ending = repo.head()
    work.attempt(5, minutes=7 * 1440)
    work.attempt(6)
    said = work.attempt(7)
    assert "You had 1 spiral in this file before (4 attempts)" in said
    assert f"ended with\n  {ending[:7]}  try 4\n" in said


@pytest.mark.parametrize(
    "path",
    ["a b.py", 'q"uo\\te.py', "naïve/日本.py", "-x.py", "[id].py", "t\tab\n.py", "a b/c b/d.py"],
)
def test_the_advice_runs_as_printed_for_any_name(repo, path):
    work = Work(repo, days_ago=0.02).begin()
    said = [work.attempt(value, path=path) for value in (1, 2, 3)][-1]
    assert [warning["path"] for warning in repo.json("replay")["warnings"]] == [path]
    (repo.path / "below").mkdir()
    status, rewind, mute = re.findall(r" (vibe-hooks .*)", said)
    assert "+timeout = 3" in repo.run("bash", "-c", status, cwd="below").stdout
    repo.run("bash", "-c", f"{rewind} --yes", cwd="below")
    assert not (repo.path / path).exists()
    repo.run("bash", "-c", mute, cwd="below")
    assert work.attempt(4, path=path) == ""


def test_escape_codes_never_reach_the_terminal(work, repo):
    path = "a\x1b[2J.py"
    said = [work.commit({path: f"x = {n}\n"}, "\x1b]0;title\x07\u202e") for n in range(3)][-1]
    shown = said + repo.vibe("replay").stdout + repo.vibe("timeline", path).stdout
    assert "to a\\x1b[2J.py" in said
    assert not {"\x1b", "\x07", "\u202e"} & set(shown)


def test_a_failure_inside_is_one_line_and_exit_0(repo):
    done = repo.vibe("hook", "post-commit")  # there is no commit yet
    assert done.stderr.startswith("vibe-hooks: the post-commit check could not run: ")
    assert done.stderr.count("\n") == 1


def test_the_commit_path_imports_the_standard_library_only(work, repo):
    for value in (1, 2, 3):
        work.attempt(value)
    probe = (
        "import sys; before = set(sys.modules); from vibe_hooks.hooks.dispatch import run;"
        "run(['post-commit']); run(['prepare-commit-msg']); print(*set(sys.modules) - before)"
    )
    done = repo.run("python", "-c", probe)
    assert "spiral" in done.stderr
    loaded = {name.partition(".")[0] for name in done.stdout.split()}
    assert loaded - sys.stdlib_module_names == {"vibe_hooks"}
