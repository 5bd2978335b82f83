"""The chance of a fix, the facts beside it, and its backtest."""

import shutil
import subprocess

import pytest
from sklearn.metrics import roc_auc_score

from tests.levels.made_up import fits_a_terminal
from tests.sandbox import Repo
from vibe_hooks.clock import DAY, HOUR
from vibe_hooks.instruments.fix_backtest import calibration_error, ranking


def code(name, version=0, lines=6):
    return "".join(f"{name}_{line} = make({version}, {line})\n" for line in range(lines))


def history(user, commits):
    """Quickly commit each (hours since the last, subject, files), as someone else."""
    stream = ""
    for number, (hours, subject, files) in enumerate(commits):
        user.calendar.now += int(hours * HOUR)
        stream += f"commit refs/heads/main\ncommitter O <o@example.com> {user.calendar.now} +0000\n"
        stream += f"data <<END\n{subject}\nEND\n"
        if number == 0:
            stream += f"from {user.repo.head()}\n"
        for path, text in files.items():
            stream += f"M 644 inline {path}\ndata <<END\n{text}END\n"
    subprocess.run(
        ["git", "fast-import", "--quiet"], cwd=user.repo.path, input=stream.encode(), check=True
    )
    user.repo.git("reset", "-q", "--hard")
    user.wait(1)


def shaky_and_solid(rounds):
    """Every feature in shaky.py is fixed a day later, and none in solid.py is."""
    for number in range(rounds):
        yield 6, "feat: shaky", {"shaky.py": code("a", number)}
        yield 6, "feat: solid", {"solid.py": code("b", number)}
        yield 18, "fix: shaky", {"shaky.py": code("a", -number - 1)}


def record(user, path):
    found = user.json("recommend", "--path", path)["fix_history"]["files"]
    return found["fixed"], found["commits"]


@pytest.mark.parametrize(
    ("hours", "subject", "text", "fixed"),
    [
        (2, "fix: the total", code("a", 1), 1),
        (2, 'Revert "feat: total"', code("a", 1), 1),
        (0.5, "fix: the total", code("a", 1), 0),
        (15 * 24, "fix: the total", code("a", 1), 0),
        (2, "refactor: the total", code("a", 1), 0),
        (2, "fix: only adds a line", code("a") + "guard = 1\n", 0),
        (2, "fix: only moves a line", "".join(code("a").splitlines(True)[::-1]), 0),
    ],
)
def test_what_counts_as_a_later_fix(user, hours, subject, text, fixed):
    history(user, [(1, "feat: total", {"a.py": code("a")}), (hours, subject, {"a.py": text})])
    assert record(user, "a.py") == (fixed, 2)


def test_the_chance_follows_the_files_own_history_and_leads_the_advice(user):
    history(user, shaky_and_solid(12))
    user.wait(days=5)
    shaky, solid = (
        user.json("recommend", "Add more", "--path", p) for p in ("shaky.py", "solid.py")
    )
    assert shaky["fix_chance"] > 1.5 * solid["fix_chance"] > 0
    text = user.run("recommend", "Add more", "--path", "shaky.py").stdout
    assert text.startswith(f"{shaky['fix_chance']:.0%} chance of needing a fix")
    assert "12 of the last 24 changes to this file needed one (50%)" in text
    assert "Confidence" not in text
    assert fits_a_terminal(text)


def test_a_new_file_takes_on_the_rate_of_its_repository(user):
    calm = user.at(Repo.create(user.repo.path.with_name("calm")))
    calm.commit({"app.py": "start()\n"})
    chances = []
    for worker, verb in ((user, "fix"), (calm, "refactor")):
        history(worker, [(3, f"{verb}: a", {"a.py": code("a", n)}) for n in range(150)])
        worker.wait(days=15)
        chances.append(worker.json("recommend", "Add b", "--path", "b.py")["fix_chance"])
    assert chances[0] > 2 * chances[1]
    text = calm.run("recommend", "--path", "a.py").stdout
    assert "fixes go unseen" in text
    assert "track record" not in text


def test_reading_only_the_new_commits_gives_what_a_rebuild_gives(user):
    history(user, shaky_and_solid(2))
    user.run("recommend")
    user.repo.git("mv", "shaky.py", "moved.py")
    user.commit({}, "refactor: move")
    user.run("recommend")
    user.commit({"moved.py": code("a", 9)}, "fix: once more", after=120)
    user.spiral("moved.py")
    step_by_step = user.json("recommend", "--path", "moved.py")
    assert step_by_step["fix_history"]["files"]["fixed"] == 3
    assert len(step_by_step["spirals"]) == 1
    shutil.rmtree(user.repo.path / ".vibe-check/cache")
    assert user.json("recommend", "--path", "moved.py") == step_by_step
    assert user.repo.status() == ""


def test_uncommitted_work_is_judged_by_its_diff(user):
    planned = user.json("recommend", "Greet", "--path", "app.py")
    user.repo.write({"app.py": "print('hi')\n"})
    small = user.json("recommend", "Greet")
    user.repo.write({"app.py": code("a", lines=400)})
    large = user.json("recommend", "Greet", "--path", "app.py")
    assert [each["fix_basis"] for each in (planned, small, large)] == ["files", "diff", "diff"]
    assert small["fix_chance"] < planned["fix_chance"] < large["fix_chance"]
    user.repo.write({"new.py": code("b", lines=50)})
    assert "450 lines added in 2 files (1 new)" in user.run("recommend").stdout


def test_a_stray_note_does_not_stand_in_for_a_task(user):
    user.repo.write({"README.md": "# Notes\n"})
    assert user.json("recommend", "Rewrite the engine")["fix_basis"] == "task"
    assert user.json("recommend")["fix_chance"] == 0


def test_importers_and_tests_are_told_from_namesakes(user):
    files = {
        "web/a/util.ts": "export const x = 1\n",
        "web/b/util.ts": "export const y = 1\n",
        "web/a/near.ts": "import { x } from './util'\n",
        "web/far.ts": "import { x } from '@/a/util'\n",
        "web/b/other.ts": "import { y } from './util'\nimport z from 'util'\n",
        "web/a/util.test.ts": "it('works')\n",
        "web/b/util.test.ts": "it('works')\n",
        "tool.py": "import util\n",
        "pkg/store/disk.go": "package store\n",
        "cmd/main.go": 'import (\n\t"example.com/app/pkg/store"\n)\n',
    }
    user.commit(files)
    found = user.json("recommend", "--path", "web/a/util.ts", "--path", "pkg/store/disk.go")
    assert found["importers"] == ["cmd/main.go", "web/a/near.ts", "web/far.ts"]
    assert (found["tests"], found["untested"]) == (["web/a/util.test.ts"], ["pkg/store/disk.go"])


def test_a_sessions_outcome_takes_in_a_fix_that_comes_days_later(user):
    user.run("session", "start", "--level", 4)
    user.clean_work("part")
    user.run("session", "end")
    user.wait(days=3)
    assert user.history()[0]["outcome"] == "too_low"
    user.commit({"part_0.py": "right = 1\n"}, "fix: part 0")
    [session] = user.history()
    assert (session["course"]["fixed_share"], session["smoothness"]) == (0.25, 0.75)
    assert session["outcome"] == "too_high"
    user.repo.git("reset", "-q", "--hard", "HEAD~")
    user.wait(days=12)
    user.commit({"part_1.py": "right = 1\n"}, "fix: too late to count")
    assert user.history()[0]["course"]["fixed_share"] == 0.25


def test_calibrate_tests_on_history_what_recommend_would_have_said(user):
    history(user, [(1, "feat: total", {"a.py": code("a")})])
    user.repo.git("switch", "-q", "--detach", "HEAD~")
    said = user.json("recommend", "feat: total", "--path", "a.py")["fix_chance"]
    user.repo.git("switch", "-q", "main")
    user.calendar.now += 14 * DAY
    highest = user.json("calibrate")["backtest"]["bands"][-1]
    assert (highest["commits"], highest["forecast"]) == (1, pytest.approx(said, abs=0.002))


def test_calibrate_works_without_any_session(user):
    history(user, shaky_and_solid(30))
    found = user.json("calibrate")["backtest"]
    assert (found["commits"], found["too_young"], found["fixed"]) == (57, 34, 19)
    assert found["from_files"]["auc"] > found["file_count"]["auc"] == 0.5
    assert sum(band["commits"] for band in found["bands"]) == 57
    text = user.run("calibrate").stdout
    assert "Just counting the files" in text
    assert fits_a_terminal(text)


def test_the_backtests_figures_agree_with_a_reference():
    chances = [(n * 7 % 10) / 10 + 0.05 for n in range(60)]
    fixed = [n % 3 == 0 or n % 10 == 7 for n in range(60)]
    assert ranking(chances, fixed).auc == pytest.approx(roc_auc_score(fixed, chances))
    assert calibration_error([0.15] * 4 + [0.85], [1, 0, 0, 0, 0]) == pytest.approx(0.25)


def test_no_secret_in_a_task_an_error_or_a_subject_is_stored(user):
    secret = "hunter2-correct-horse"
    url = f"postgres://app:{secret}@db.example.com/app"
    user.commit({"a.py": "a = 1\n"}, f"feat: connect to {url}")
    user.commit({"b.py": "b = 1\n"})
    user.wait(days=1)
    user.run("session", "start", "--feature", f"Use {url}", "--level", 3)
    user.run("session", "error", "-m", f"cannot reach {url}", "--resolution", f"password={secret}")
    user.run("session", "deviate", url, "--reason", url)
    user.run("session", "end", "--retro", f'{{"surprises": "{url}"}}')
    shown = user.run("session", "history", "--format", "json").stdout
    assert shown.count("db.example.com") == 6
    assert secret not in shown + (user.repo.path / ".git/vibe-hooks/journal.jsonl").read_text()


def test_smooth_work_at_a_presumed_level_asks_for_no_more_trust(user):
    for day in range(4):
        user.clean_work(f"day{day}", commits=2)
        user.wait(days=2)
    advice = user.json("recommend", "--answers=0,0,0,0,0")
    assert (advice["sessions_used"], advice["level"]) == (4, 3)
