"""A promoted claim's evidence, followed back through runs, results and DVC's stages."""

import hashlib
import json
import sys

import pytest

from tests.sandbox import Repo
from vibe_hooks.git.repository import Repository
from vibe_hooks.git.snapshot import CommitTree
from vibe_hooks.research.freshness import hashes
from vibe_hooks.research.freshness.files import Files
from vibe_hooks.research.freshness.graph import Graph
from vibe_hooks.research.project import Project, current_project

RUNS = ".vibe-science/RQ-001-q/06-runs"
CLEAN = "open('clean.csv', 'w').write(open('raw.csv').read().replace('?', '0'))\n"
FIT = """\
import json, helper
total = sum(map(float, open("clean.csv").read().split()))
json.dump({"total": helper.SIGN * total}, open("fit.json", "w"))
"""
FILES = {"clean.py": CLEAN, "fit.py": FIT, "helper.py": "SIGN = 1\n", "raw.csv": "1\n?\n2\n"}


def sha(text):
    return "sha256:" + hashlib.sha256(text.encode()).hexdigest()


def record(repo, number, command, inputs, outputs, **more):
    """A bundle as `research run` leaves it, of the files as they are now."""

    def hashed(paths):
        return {path: sha((repo.path / path).read_text()) for path in paths}

    manifest = {
        "recorded_by": "vibe-hooks",
        "status": "completed",
        "argv": ["python", command],
        "started_at": f"2025-01-01T00:{number // 60:02}:{number % 60:02}+00:00",
        "inputs": hashed(inputs),
        "outputs": hashed(outputs),
    }
    repo.write({f"{RUNS}/run-{number:03}/manifest.json": json.dumps(manifest | more)})


def committed(repo, files):
    repo.commit(files)
    return repo.head()


def judged(repo, *paths, commit=None):
    project = current_project(str(repo.path))
    if commit:
        project = Project(CommitTree(Repository.at(str(repo.path)), commit))
    return Graph(project, Files(project)).freshness(paths)


@pytest.fixture
def study(repo):
    repo.write(FILES | {"clean.csv": "1\n0\n2\n", "fit.json": '{"total": 3}'})
    record(repo, 1, "clean.py", ["clean.py", "raw.csv"], ["clean.csv"])
    record(repo, 2, "fit.py", ["fit.py", "helper.py", "clean.csv"], ["fit.json"])
    return repo


@pytest.mark.parametrize(
    ("change", "problem", "scripts"),
    [
        ({"raw.csv": "5\n"}, "raw.csv has changed since run-001 read it", "clean.py fit.py"),
        ({"raw.csv": None}, "raw.csv, which run-001 read, is gone", "clean.py fit.py"),
        ({"helper.py": "SIGN = -1\n"}, "helper.py has changed since run-002 read it", "fit.py"),
        ({"clean.csv": "9\n"}, "clean.csv is no longer what run-001 wrote", "clean.py fit.py"),
        ({"fit.json": '{"total": 4}'}, "fit.json is no longer what run-002 wrote", "fit.py"),
    ],
)
def test_a_change_anywhere_above_names_the_runs_to_repeat(study, change, problem, scripts):
    assert judged(study, "fit.json").problems == []
    commit = committed(study, change)
    for found in (judged(study, "fit.json"), judged(study, "fit.json", commit=commit)):
        assert found.problems[0] == problem
        wanted = [f"vibe-hooks research run -- python {name}" for name in scripts.split()]
        assert found.commands == wanted


@pytest.mark.parametrize(
    "change",
    [
        {"raw.csv": "1\r\n?\r\n2\r\n"},
        {"fit.json": '{"total": 3}\n'},
        {"raw.csv": None, "data/raw.csv": FILES["raw.csv"]},
        {"raw.csv": f"version https://git-lfs.github.com/spec/v1\noid {sha(FILES['raw.csv'])}\n"},
    ],
)
def test_what_git_or_a_move_does_to_a_file_is_no_change(study, change):
    assert judged(study, "fit.json", commit=committed(study, change)).problems == []


def test_a_repeat_with_the_same_output_spares_the_runs_below(study):
    study.write({"clean.py": f"# Fills the gaps.\n{CLEAN}"})
    record(study, 3, "clean.py", ["clean.py", "raw.csv"], ["clean.csv"])
    assert judged(study, "fit.json").problems == []


@pytest.mark.parametrize(
    ("status", "problem"), [("failed", "failed"), ("running", "has not finished")]
)
def test_a_result_of_a_run_that_did_not_complete_is_stale(study, status, problem):
    study.write({"fit.json": '{"total": 1}'})
    record(study, 3, "fit.py", ["fit.py"], ["fit.json"], status=status)
    assert judged(study, "fit.json").problems == [f"run-003 {problem}"]


def test_a_bundle_is_vouched_for_or_replaced_by_its_repeat(study):
    first, second = f"{RUNS}/run-003/metrics.json", f"{RUNS}/run-004/metrics.json"
    study.write({first: '{"n": 3}', second: '{"n": 3}'})
    record(study, 3, "fit.py", ["fit.py"], [first])
    study.write({"fit.py": "pass\n"})
    assert judged(study, first).problems
    record(study, 4, "fit.py", ["fit.py"], [second])
    assert judged(study, first).problems == []
    study.write({second: '{"n": 4}'})
    record(study, 4, "fit.py", ["fit.py"], [second])
    found = judged(study, first)
    assert (found.replaced, found.commands) == ([(first, second)], [])


def test_a_new_file_in_a_declared_folder_is_a_change(study):
    study.write({"sites/a.csv": "1\n"})
    record(study, 2, "fit.py", ["sites/a.csv"], ["fit.json"], declared_inputs=["sites"])
    study.write({"sites/b.csv": "2\n", "sites/.DS_Store": ""})
    assert judged(study, "fit.json").problems == [
        "sites has gained sites/b.csv since run-002 read it"
    ]


def test_a_long_chain_and_a_circle_both_end(repo):
    repo.write({f"{number}.csv": str(number) for number in range(401)})
    for number in range(1, 401):
        record(repo, number, f"{number}.py", [f"{number - 1}.csv"], [f"{number}.csv"])
    record(repo, 401, "back.py", ["400.csv"], ["0.csv"], status="failed")
    assert "run-401 failed" in judged(repo, "400.csv").problems


def test_ignored_data_is_compared_on_disk_and_read_once(study, monkeypatch):
    commit = committed(study, {".gitignore": "*.csv\n"})
    monkeypatch.setattr(hashes, "_has_settled", lambda _: True)
    assert judged(study, "fit.json", commit=commit).problems == []
    with monkeypatch.context() as patch:
        patch.setattr(hashes, "_disk_chunks", pytest.fail)
        assert judged(study, "fit.json", commit=commit).problems == []
    study.write({"raw.csv": "1\n?\n3\n"})
    assert judged(study, "fit.json", commit=commit).changed == ["raw.csv"]


def test_a_clone_without_the_data_goes_by_the_manifests(study, tmp_path):
    study.commit({".gitignore": "*.csv\n"})
    study.git("clone", "-q", ".", tmp_path / "clone")
    clone = Repo(tmp_path / "clone")
    found = judged(clone, "fit.json")
    assert (found.problems, found.unchecked) == ([], ["raw.csv", "clean.csv"])
    study.write({"raw.csv": "7\n", "clean.csv": "7\n"})
    record(study, 3, "clean.py", ["clean.py", "raw.csv"], ["clean.csv"])
    study.commit()
    clone.git("pull", "-q")
    assert judged(clone, "fit.json").problems == ["clean.csv has changed since run-002 read it"]


def test_a_co_authors_older_copy_of_ignored_data_is_no_change(study):
    study.commit({".gitignore": "*.csv\n"})
    later = "2999-01-01T00:00:00+00:00"
    study.write({"raw.csv": "7\n", "clean.csv": "7\n", "fit.json": '{"total": 7}'})
    record(study, 3, "clean.py", ["raw.csv"], ["clean.csv"], started_at=later)
    record(study, 4, "fit.py", ["clean.csv"], ["fit.json"], started_at=later)
    study.write({"raw.csv": FILES["raw.csv"], "clean.csv": "1\n0\n2\n"})
    assert judged(study, "fit.json").problems == []


# The lock is what DVC 3.68 wrote for these files.
PIPELINE = {
    ".vibe-science/STATE.md": "",
    "raw/a.csv": b"a\r\n1\r\n",
    "raw/sub/\u00e9.csv": "b\n",
    "raw/sub-c.csv": "c\n",
    "params.yaml": "fit:\n  k: 2\nother: 1\n",
    "clean.sh": "cat raw/a.csv > clean.csv\n",
    "clean.csv": b"a\r\n1\r\n",
    "sub/x.json": '{"e":1}\n',
    "dvc.yaml": """\
stages:
  clean: {cmd: sh clean.sh}
  fit: {foreach: [x], do: {wdir: sub, cmd: "fit ${item}"}}
""",
    "dvc.lock": """\
schema: '2.0'
stages:
  clean:
    cmd: sh clean.sh
    deps:
    - {path: clean.sh, hash: md5, md5: 4695f4a98ea80ec352149ea3ca3f34a8}
    - {path: raw, hash: md5, md5: 29c3d3a353496d169b202eafe56f01b2.dir}
    outs:
    - {path: clean.csv, hash: md5, md5: 93170a9b1598cb475b79031c8b09e3c7}
  fit@x:
    cmd: fit x
    deps:
    - {path: ../clean.csv, hash: md5, md5: 93170a9b1598cb475b79031c8b09e3c7}
    params: {../params.yaml: {fit.k: 2}}
    outs:
    - {path: x.json, hash: md5, md5: 3e7ad8eb754a7b389f73b92aca8a9a05}
""",
}


@pytest.mark.parametrize(
    ("change", "stages"),
    [
        ({"params.yaml": "fit: {k: 2}\nother: 9\n"}, ""),
        ({"raw/notes.tmp": "", ".dvcignore": "*.tmp\n"}, ""),
        ({"params.yaml": "fit: {k: 3}\n"}, "fit@x"),
        ({"sub/x.json": '{"e":2}\n'}, "fit@x"),
        ({"raw/new.csv": "d\n"}, "clean fit@x"),
        ({"dvc.yaml": PIPELINE["dvc.yaml"].replace("sh clean", "bash clean")}, "clean fit@x"),
    ],
)
def test_the_stages_of_dvc_are_steps(repo, change, stages):
    commit = committed(repo, PIPELINE | {".gitignore": "raw/\nclean.csv\n"} | change)
    for found in (judged(repo, "sub/x.json"), judged(repo, "sub/x.json", commit=commit)):
        assert found.commands == [f"dvc repro {name}" for name in stages.split()]
        assert found.unchecked == []


def test_stale_evidence_is_refused_at_the_promotion_and_at_the_push(repo, tmp_path):
    def promote():
        repo.vibe("research", "review", "verdict", "C-001", "pass", "--by", "B", "--reason", "Ok")
        return repo.vibe("claims", "promote", "C-001", "--searched", "PubMed: x", check=False)

    def push():
        repo.commit()
        return repo.git("push", "-q", "origin", "HEAD", check=False)

    repo.git("init", "-q", "--bare", tmp_path / "remote")
    repo.git("remote", "add", "origin", tmp_path / "remote")
    repo.vibe("research", "init", "Is it so?", "--slug", "q")
    question = repo.path / ".vibe-science/RQ-001-q/RQ.md"
    question.write_text(question.read_text().replace("[A statement that", "It is so. ["))
    repo.write(FILES | {".gitignore": "*.csv\n__pycache__\n"})
    for script in ("clean.py", "fit.py"):
        repo.vibe("research", "run", "--", sys.executable, script)
    repo.vibe(
        "claims",
        "add",
        "It is 3",
        "--type",
        "descriptive",
        "--confidence",
        ".5",
        "--evidence",
        "fit.json",
    )
    repo.write({"helper.py": "SIGN = -1\n"})
    refused = promote()
    assert refused.returncode == 1
    assert "helper.py has changed since run-002" in " ".join(refused.stdout.split())

    repo.write({"helper.py": "SIGN  = 1\n\n", "fit.json": '{\n  "total": 3.0\n}\n'})
    assert promote().returncode == 0
    repo.vibe("install")
    assert push().returncode == 0
    repo.write({"raw.csv": "1\n0\n2\n", "notes.md": "The gap was a zero.\n"})
    refused = push()
    assert refused.returncode == 1
    [commands] = [line for line in refused.stderr.splitlines() if "research run" in line]
    repo.run("sh", "-c", commands.partition("&&")[0])
    assert push().returncode == 0


def test_a_result_that_was_moved_is_still_followed(study):
    study.write({"fit.json": None, "paper/fit.json": '{"total": 3}', "raw.csv": "5\n"})
    assert judged(study, "paper/fit.json").changed == ["raw.csv"]


@pytest.fixture
def lab(repo):
    repo.vibe("research", "init", "Is it so?", "--slug", "q")
    repo.write(FILES)
    return repo


def test_a_file_that_is_changed_in_place_keeps_its_past(lab):
    lab.vibe("research", "run", sys.executable, "clean.py")
    lab.vibe("research", "run", sys.executable, "-c", "open('clean.csv', 'a').write('4')")
    assert judged(lab, "clean.csv").problems == []
    lab.write({"raw.csv": "5\n"})
    assert [step.name for step in judged(lab, "clean.csv").steps] == ["run-001", "run-002"]


@pytest.mark.skipif(sys.platform == "win32", reason="it needs sh and signals")
@pytest.mark.parametrize(
    ("ending", "problem"),
    [
        ("1 / 0", "a script of run-001 crashed"),
        ("os.kill(int(os.environ['RECORDER']), 9)", "run-001 has not finished"),
    ],
)
def test_a_crash_that_no_exit_status_shows_is_seen(lab, ending, problem):
    lab.write({"fit.py": f"import os\nopen('fit.json', 'w').write('1')\n{ending}"})
    piped = f"RECORDER=$PPID {sys.executable} fit.py 2>&1 | cat"
    lab.vibe("research", "run", "sh", "-c", piped, check=False)
    assert judged(lab, "fit.json").problems == [problem]


def test_a_large_ignored_data_set_is_recorded_as_one_folder(lab):
    lab.write({f"data/scans/{number}.png": "x" for number in range(501)} | {".gitignore": "data"})
    count = "import glob; n = sum(len(open(f).read()) for f in glob.glob('data/*/*'))"
    lab.vibe("research", "run", sys.executable, "-c", f"{count}; open('n.csv', 'w').write(str(n))")
    manifest = json.loads((lab.path / RUNS / "run-001/manifest.json").read_text())
    assert list(manifest["inputs"]) == ["data/scans"]
    assert judged(lab, "n.csv").problems == []
    lab.write({"data/scans/7.png": "y"})
    assert judged(lab, "n.csv").changed == ["data/scans"]
