"""`research run` and `rerun` lose nothing, leak nothing, and record only their own work."""

import json
import os
import random
import signal
import subprocess
import sys
import time

import pytest

from tests.sandbox import Repo
from vibe_hooks.research.runs.comparison import Repetition, is_same_figure
from vibe_hooks.research.runs.ownership import Writer, is_own

RUNS = ".vibe-science/RQ-001-q/06-runs"
# It waits for the test, so that the test can act while the command is running.
WAIT = 'touch "$GATE.began"; until [ -e "$GATE.go" ]; do sleep 0.02; done\n'
posix = pytest.mark.skipif(sys.platform == "win32", reason="it needs sh and signals")


@pytest.fixture
def lab(repo):
    repo.vibe("research", "init", "Is it so?", "--slug", "q")
    repo.commit()
    return repo


def manifest(repo, name="run-001"):
    return json.loads((repo.path / RUNS / name / "manifest.json").read_text())


def started(repo, gate, *words, **variables):
    process = subprocess.Popen(
        [sys.executable, "-m", "vibe_hooks", "research", *words],
        cwd=repo.path,
        env=os.environ | {"GATE": str(gate)} | variables,
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )
    while not gate.with_suffix(".began").exists():
        assert process.poll() is None
        time.sleep(0.01)
    return process


def finished(process, gate):
    gate.with_suffix(".go").touch()
    return process.communicate()[0]


def writer(code, *words, **more):
    return Writer(words, code.splitlines(), more.pop("seen", {}), **more)


@pytest.mark.parametrize(
    ("path", "is_new", "command", "expected"),
    [
        ("fit.csv", False, writer('write.csv(d, "fit.csv")'), True),
        ("raw.csv", False, writer('d <- read.csv("raw.csv")'), False),
        ("other.csv", False, writer('write.csv(d, "fit.csv")'), False),
        ("fig-2.png", False, writer('png(sprintf("fig-%d.png", i))'), True),
        ("table.tex", False, writer('cat(x, file = "table.tex")'), True),
        ("paper.md", False, writer("pandoc paper.md"), False),
        ("notes.md", True, writer("./simulate"), False),
        ("out.dat", True, writer("./simulate"), True),
        ("out.dat", False, writer("./simulate", written_before=["out.dat"]), True),
        ("out/a.md", False, writer("./simulate", declared=["out"]), True),
        ("mine.csv", True, writer("fit()", is_traced=True), False),
        ("d.parquet", False, writer('d.to_parquet("d.parquet")', is_traced=True), True),
        ("notes.md", False, writer("fit()", is_traced=True, seen={"notes.md": 1}), True),
    ],
)
def test_a_changed_file_is_an_output_only_on_evidence(path, is_new, command, expected):
    assert is_own(path, is_new, command, []) is expected


def test_of_two_runs_a_file_belongs_to_the_one_it_points_to():
    one, two = (writer("echo > out/$1/m.json", "t.sh", seed) for seed in "12")
    assert [is_own(f"out/{name}/m.json", True, one, [two]) for name in "12x"] == [
        True,
        False,
        False,
    ]
    early, late = (writer("", seen={"m.json": at}) for at in (1, 2))
    assert (is_own("m.json", True, early, [late]), is_own("m.json", True, late, [early])) == (0, 1)


@posix
def test_runs_side_by_side_keep_their_own_metrics(lab, tmp_path):
    lab.write({"t.sh": WAIT + """mkdir -p out/$1; echo '{"n": '$2'}' > out/$1/metrics.json\n"""})
    first = started(lab, tmp_path / "a", "run", "sh", "t.sh", "a", "7")
    second = started(lab, tmp_path / "b", "run", "sh", "t.sh", "b", "8")
    finished(first, tmp_path / "a")
    finished(second, tmp_path / "b")
    assert list(manifest(lab)["outputs"]) == ["out/a/metrics.json"]
    assert list(manifest(lab, "run-002")["outputs"]) == ["out/b/metrics.json"]
    assert list((lab.path / ".git/vibe-hooks/running").iterdir()) == []


@posix
def test_what_the_user_saves_meanwhile_is_theirs_and_is_never_lost(lab, tmp_path):
    lab.write({"t.sh": "echo 1 > out.csv\n" + WAIT, "paper.md": "draft", ".gitignore": "private*"})
    process = started(lab, tmp_path / "a", "run", "sh", "t.sh")
    lab.write({"paper.md": "first", "private.md": "diary"})
    assert "not recorded: paper.md" in finished(process, tmp_path / "a")
    assert list(manifest(lab)["outputs"]) == ["out.csv"]
    assert "private" not in str(manifest(lab))
    process = started(lab, tmp_path / "b", "rerun")
    lab.write({"paper.md": "second", "out.csv": "typed"})
    said = finished(process, tmp_path / "b")
    assert [(lab.path / name).read_text() for name in ("paper.md", "out.csv")] == ["second", "1\n"]
    [line] = [line for line in said.splitlines() if "repeat's out.csv" in line]
    lab.vibe("restore", line.split()[-1])
    assert (lab.path / "out.csv").read_text() == "typed"


@posix
def test_a_rerun_that_is_killed_at_any_moment_loses_nothing(lab, tmp_path):
    names = [f"{number}.bin" for number in range(12)]
    script = "".join(f"echo $V > {name}\n" for name in names)
    lab.write({"t.sh": f'touch "$GATE.began"\n{script}'})
    lab.vibe("research", "run", "sh", "t.sh", env={"V": "good", "GATE": str(tmp_path / "first")})
    chance = random.Random(18)
    for attempt in range(6):
        gate = tmp_path / str(attempt)
        process = started(lab, gate, "rerun", V="bad")
        time.sleep(chance.random() ** 2 * 0.4)
        os.killpg(process.pid, chance.choice([signal.SIGKILL, signal.SIGTERM]))
        process.communicate()
        if any((lab.path / name).read_text() != "good\n" for name in names):
            sets = (lab.path / ".git/vibe-hooks/kept").glob("rerun-*")
            lab.vibe("restore", max(sets, key=os.path.getmtime).name, "--yes")
        assert {(lab.path / name).read_text() for name in names} == {"good\n"}


@posix
def test_no_secret_and_nothing_ignored_reaches_the_bundle(lab, tmp_path):
    script = """\
. private/env.sh; echo SECRET-scan > private/scan.png; echo '{"id": "SECRET-3"}' > private/m.json
echo "using $2 and $HUB_TOKEN"; echo "password=SECRET-4" >&2; echo '{"n": 1, "arg": "'$2'"}'
[ "$2" = "$(cat private/key)" ]
"""
    private = {"private/env.sh": "A=SECRET-1\n", "private/key": "SECRET-2"}
    lab.write({"t.sh": script, ".gitignore": "private/\n"} | private)
    lab.commit()
    command, variables = ["sh", "t.sh", "--api-key", "SECRET-2"], {"HUB_TOKEN": "SECRET-5"}
    lab.vibe("research", "run", "--", *command, env=variables)
    lab.vibe("research", "spine", "DATA_LOAD", "Fetched with --token SECRET-6")
    lab.commit()
    assert lab.git("grep", "-l", "SECRET-").stdout.split() == [
        f"{RUNS}/run-001/scripts/t.sh",
        "t.sh",
    ]
    assert "private/env.sh" in manifest(lab)["scripts"]
    assert lab.json("research", "rerun", env=variables)["reproduces"]

    lab.git("clone", "-q", ".", tmp_path / "clone")
    clone = Repo(tmp_path / "clone")
    clone.write(private)
    assert "Fill it in" in clone.vibe("research", "rerun", check=False).stderr
    clone.vibe("research", "rerun", "1", "--", *command, env=variables)


def test_a_run_records_its_modules_and_versions_and_keeps_the_users_start_up(lab, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("print('own start-up')")
    fit = "import click, lib.helper\nprint(open('d' + '.csv').read())  # see unused.py\n"
    lab.write({"fit.py": fit, "lib/helper.py": "from . import deep", "lib/deep.py": ""})
    lab.write({"unused.py": "", "d.csv": "1"})
    done = lab.vibe("research", "run", sys.executable, "fit.py", env={"PYTHONPATH": str(tmp_path)})
    assert done.stdout.count("own start-up") == 2  # ours, and the command's
    recorded = manifest(lab)
    assert list(recorded["scripts"]) == ["fit.py", "lib/deep.py", "lib/helper.py"]
    assert list(recorded["inputs"]) == ["d.csv"]
    assert recorded["software"]["interpreters"] == {"python": sys.version.split()[0]}
    assert "click" in recorded["software"]["packages"]
    assert "numpy" not in recorded["software"]["packages"]


def test_runs_of_two_branches_and_two_clones_merge(lab, tmp_path):
    def run_and_commit(repo, number):
        said = repo.vibe("research", "run", sys.executable, "-c", f"print({number})").stdout
        repo.commit()
        return said.split()[1]

    lab.git("clone", "-q", ".", tmp_path / "clone")
    lab.git("remote", "add", "other", tmp_path / "clone")
    lab.git("switch", "-qc", "side")
    assert run_and_commit(lab, 1) == "run-001"
    lab.git("switch", "-q", "main")
    assert run_and_commit(lab, 2) == "run-002"
    tagged = run_and_commit(Repo(tmp_path / "clone"), 3)
    lab.git("merge", "-q", "side")
    lab.git("pull", "-q", "--no-rebase", "other", "main")
    assert lab.json("research", "rerun", tagged)["path"] == f"{RUNS}/{tagged}"
    assert tagged.startswith("run-001-")


def test_only_the_clock_is_left_out_of_a_comparison_and_it_is_named():
    found = Repetition()
    keys = ("sleep_duration_effect", "duration", "age_at", "fit.elapsed_seconds", "created_at")
    found.compare_values(dict.fromkeys(keys, 1), dict.fromkeys(keys, 2))
    found.compare_logs("loss: 1\nloss: 2\nhello\n", "loss: 3\nloss: 2\nbye\n", is_the_result=False)
    assert [each.split()[0] for each in found.differences] == [*keys[:3], "loss"]
    assert [each.split()[0] for each in found.left_out] == [f"{keys[3]},", f"{keys[4]},", "The"]


def test_a_figure_may_differ_only_in_its_date():
    figure = b'<dc:date>%d</dc:date><path id="p%010x" d="M %d"/>'
    assert is_same_figure(figure % (1, 1, 5), figure % (2, 2, 5))
    assert not is_same_figure(figure % (1, 1, 5), figure % (1, 1, 6))


def test_a_run_without_any_result_does_not_reproduce(lab):
    lab.vibe("research", "run", sys.executable, "-c", "pass")
    assert not lab.json("research", "rerun", check=False)["reproduces"]


def test_files_outside_the_work_tree_are_recorded_and_put_back(lab):
    shared = lab.path.parent
    (shared / "in.csv").write_text("1")
    lab.write({"move.py": "open('../out.csv', 'w').write(open('../in.csv').read())"})
    lab.vibe("research", "run", sys.executable, "move.py")
    recorded = manifest(lab)
    assert [*recorded["inputs"], *recorded["outputs"]] == ["../in.csv", "../out.csv"]
    (shared / "in.csv").write_text("2")
    assert lab.json("research", "rerun", check=False)["differences"] == ["../out.csv differs."]
    assert (shared / "out.csv").read_text() == "1"


@posix
def test_a_killed_run_leaves_its_log_without_secrets(lab, tmp_path):
    lab.write({"t.sh": 'echo "epoch 1 with $HUB_TOKEN"\n' + WAIT})
    process = started(lab, tmp_path / "a", "run", "sh", "t.sh", HUB_TOKEN="SECRET-1")
    log = lab.path / RUNS / "run-001/logs/so-far.log"
    deadline = time.monotonic() + 60
    while not (log.exists() and log.read_text()) and time.monotonic() < deadline:
        time.sleep(0.02)
    os.killpg(process.pid, signal.SIGKILL)
    process.communicate()
    assert log.read_text() == "epoch 1 with [redacted]\n"
