"""`research run` and `rerun`, and what the gates find in runs and their data."""

import hashlib
import json
import random
import sys

import pytest

from tests.research.notes import in_folder
from vibe_hooks.inputs.table import parse_table
from vibe_hooks.research.data.models import leaked_rows, under_baseline
from vibe_hooks.research.data.sync import numbers_in
from vibe_hooks.research.runs.metrics import metrics_of
from vibe_hooks.research.schemas.domain import DomainConfig

HOME = ".vibe-science/RQ-001-q/06-runs/run-001"
SCRIPT = """\
import json, pathlib
values = [float(line) for line in open("data/x.csv").read().split()[1:]]
pathlib.Path("out").mkdir(exist_ok=True)
json.dump({"mean": sum(values) / len(values)}, open("out/result.json", "w"))
open("out/plot.svg", "w").write("<svg/>")
print("done")
"""


@pytest.fixture
def lab(repo):
    repo.vibe("research", "init", "Is it so?", "--slug", "q")
    repo.commit({"fit.py": SCRIPT, "data/x.csv": "x\n1\n2\n", "data/other.csv": "y\n1\n"})
    return repo


def run(repo, code, *options, **more):
    return repo.vibe("research", "run", *options, "--", sys.executable, "-c", code, **more)


def gates(repo, *names):
    return {g["id"]: g["status"] for g in repo.json("gates", *names, check=False)["gates"]}


def test_a_run_is_recorded_and_fails_no_gate(lab):
    assert lab.vibe("research", "run", "--", sys.executable, "fit.py").stdout.startswith("done\n")
    home = lab.path / HOME
    manifest = json.loads((home / "manifest.json").read_text())
    assert (manifest["commit"], manifest["status"]) == (lab.head(), "completed")
    assert manifest["inputs"] == {
        "data/x.csv": "sha256:" + hashlib.sha256(b"x\n1\n2\n").hexdigest()
    }
    assert list(manifest["outputs"]) == ["out/plot.svg", "out/result.json"]
    assert json.loads((home / "metrics.json").read_text()) == {"mean": 1.5}
    assert (home / "logs/run.log").read_text() == "done\n"
    assert (home / "scripts/fit.py").read_text() == SCRIPT
    assert (home / "figures/plot.svg").exists()
    assert gates(lab, "G3", "G4", "G5", "DQ4") == {
        "G3": "not-due",
        "G4": "not-due",
        "G5": "pass",
        "DQ4": "pass",
    }


def test_an_input_is_found_in_the_research_folder(lab):
    table = ".vibe-science/RQ-001-q/03-data/a.csv"
    lab.write({table: "x\n1\n", "read.py": f"open('./{table}')"})
    done = lab.vibe("research", "run", "--format", "json", "--", sys.executable, "read.py")
    assert list(json.loads(done.stdout)["inputs"]) == [table]


def test_a_rerun_names_what_differs_and_changes_nothing(lab):
    lab.vibe("research", "run", "--", sys.executable, "fit.py")
    lab.commit()
    assert lab.json("research", "rerun", cwd="data")["reproduces"]
    lab.commit({"data/x.csv": "x\n1\n4\n"})
    result = lab.json("research", "rerun", "1", check=False)
    assert result["differences"] == ["mean was 1.5, and is now 2.5."]
    assert result["notes"][0] == "data/x.csv has changed since the run."
    assert lab.status() == ""


def test_only_a_seeded_run_reproduces(lab):
    draw = "import os, random; random.seed(os.environ.get('VIBE_SEED')); print(random.random())"
    run(lab, draw, "--seed", "0")
    run(lab, draw)
    assert lab.vibe("research", "rerun", "run-001").stdout.endswith("run-001 reproduces.\n")
    assert lab.vibe("research", "rerun", check=False).returncode == 1


def test_a_run_written_by_hand_can_be_repeated(lab):
    manifest = json.dumps({"command": f"'{sys.executable}' scripts/a.py"})
    script = "open('metrics.json', 'w').write('{\"n\": 4}')"
    files = {"manifest.json": manifest, "metrics.json": '{"n": 3}', "scripts/a.py": script}
    lab.commit({f"{HOME}/{name}": text for name, text in files.items()})
    assert lab.json("research", "rerun", check=False)["differences"] == ["n was 3, and is now 4."]
    assert lab.status() == ""


def test_a_command_that_fails_or_cannot_start(lab):
    assert lab.vibe("research", "run", "--", "./absent", check=False).returncode == 2
    assert lab.status() == ""
    assert run(lab, "raise SystemExit(3)", check=False).returncode == 1
    assert json.loads((lab.path / HOME / "manifest.json").read_text())["exit_code"] == 3
    assert gates(lab, "G3") == {"G3": "not-due"}


def test_a_model_needs_two_seeds_and_must_beat_its_baseline(lab):
    run(lab, "print('accuracy: 0.8')", "--seed", "1", "--baseline", "0.5")
    assert gates(lab, "G3", "G4") == {"G3": "fail", "G4": "needs-review"}
    run(lab, "print('accuracy: 0.8')", "--seed", "2", "--baseline", "0.9")
    assert gates(lab, "G3", "G4") == {"G3": "needs-review", "G4": "fail"}


def test_a_regression_needs_neither_seeds_nor_a_baseline(lab):
    run(lab, "print('slope: 0.4'); print('r2: 0.2'); print('rmse: 3')")
    assert gates(lab, "G3", "G4") == {"G3": "not-due", "G4": "not-due"}


def test_a_run_that_was_repeated_is_no_longer_judged(lab):
    run(lab, "print('test_r2: 0.8')")
    assert gates(lab, "G3", "G4") == {"G3": "fail", "G4": "fail"}
    run(lab, "print('test_r2: 0.8')", "--deterministic", "--baseline", "0")
    assert gates(lab, "G3", "G4") == {"G3": "needs-review", "G4": "needs-review"}


@pytest.mark.parametrize("printed", ['fitting\n{\n "n": 3\n}\nbye\n', "epoch 1 of 2\nN = 3\n"])
def test_metrics_may_be_printed(printed):
    assert metrics_of([], printed) == {"n": 3}


@pytest.mark.parametrize(
    ("metrics", "under"),
    [
        ({"accuracy": 0.31, "baseline": 0.5}, ["accuracy"]),
        ({"testAuc": 0.4, "train_auc": 0.3, "auc_baseline": 0.5, "f1": 0.1}, ["testAuc"]),
        ({"model": {"rmse": 3, "r2": 0.4}, "baseline": {"rmse": 2, "r2": 0}}, ["model.rmse"]),
        ({"loss": 0.9, "accuracy": 0.8, "accuracy_std": 0.01, "baseline": 0.5}, []),
        ({"slope": -0.08, "baseline_slope": 0}, []),
    ],
)
def test_a_score_is_compared_with_its_own_baseline(metrics, under):
    found = under_baseline(list(numbers_in(metrics)), DomainConfig())
    assert [score.key for score, _ in found] == under


def test_rows_that_repeat_by_chance_are_no_leak():
    chance = random.Random(1)

    def table(rows):
        lines = (f"{chance.randrange(30)},{chance.randrange(30)}\n" for _ in range(rows))
        return parse_table("a,b\n" + "".join(lines), "t.csv")

    assert not any(leaked_rows(table(400), table(100)) for _ in range(20))


@pytest.mark.parametrize(
    "files",
    [
        {"a_train.csv": "id,x,y\n1,2,a\n2,3,b\n3,4.0,c\n", "a_test.csv": "id,x,y\n8,9,a\n9,4,c\n"},
        {"all.csv": "x,y,split\n2,a,train\n4,c,train\n9,a,test\n4,c,test\n"},
    ],
)
def test_a_test_row_among_the_training_rows_is_found(repo, files):
    repo.write(in_folder({f"RQ-001/03-data/{name}": text for name, text in files.items()}))
    assert "include 1 of 2 test rows" in repo.vibe("gates", "G1", check=False).stdout


def test_the_tables_that_a_run_read_count_wherever_they_lie(lab):
    lab.write({"data/train.csv": "x,y\n1,2\n3,4\n", "data/test.csv": "x,y\n3,4\n"})
    run(lab, "pass", "--input", "data")
    assert gates(lab, "G1") == {"G1": "fail"}


def test_what_another_run_writes_meanwhile_is_no_output(lab):
    other = HOME.replace("run-001", "run-077")
    code = f"import os; os.makedirs('{other}'); open('{other}/metrics.json', 'w').write('[7]')"
    run(lab, code)
    assert json.loads((lab.path / HOME / "manifest.json").read_text())["outputs"] == {}
