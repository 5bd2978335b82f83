"""The `research` commands, as a user runs them."""

import json

import pytest

from tests.research.notes import claim, in_folder, node, state, tree
from tests.sandbox import Repo


def contents(repo):
    paths = (path for path in repo.path.rglob("*") if ".git" not in path.parts and path.is_file())
    return {path.relative_to(repo.path).as_posix(): path.read_bytes() for path in paths}


def outcome(repo, *args):
    done = repo.vibe("research", *args, "--format", "json", check=False)
    return done.returncode, json.loads(done.stdout)


def test_a_fresh_project_survives_a_clone_and_has_no_finding(repo, tmp_path):
    repo.write({"src/fit.py": ""})
    repo.vibe("research", "init", "Does sleep improve recall?", cwd="src")
    repo.commit()
    repo.git("clone", "-q", ".", tmp_path / "clone")
    clone = Repo(tmp_path / "clone")
    assert contents(clone) == contents(repo)
    assert len(list(clone.path.glob(".vibe-science/RQ-001-does-sleep-improve-recall/0?-*/"))) == 10
    assert clone.json("claims", "check")["findings"] == []
    assert {gate["status"] for gate in clone.json("gates")["gates"]} <= {"pass", "not-due"}
    assert clone.json("research", "observe")["alerts"] == []
    status = clone.json("research", "status")
    assert (status["question"], status["stage"]) == ("Does sleep improve recall?", 1)
    assert status["stop_conditions"] == status["seeds_due"] == status["problems"] == []


def test_init_changes_nothing_that_is_there(repo):
    repo.write({".Vibe-Science/claim-ledger.md": "mine", ".Vibe-Science/knowledge/own.md": "too"})
    created = repo.json("research", "init")["created"]
    before = contents(repo)
    assert set(created) == set(before) - {
        ".Vibe-Science/claim-ledger.md",
        ".Vibe-Science/knowledge/own.md",
    }
    assert ".Vibe-Science/knowledge/library.json" in created
    assert len({name.lower() for name in before}) == len(before)
    assert repo.json("research", "init")["created"] == []
    second = repo.json("research", "init", "--question", "Café $mode / ../x?")
    assert second["question_folder"] == ".Vibe-Science/RQ-002-cafe-mode-x"
    assert before.items() <= contents(repo).items()


def test_init_says_when_git_ignores_the_folder(repo):
    repo.write({".gitignore": ".vibe-science/\n"})
    assert "ignores" in repo.vibe("research", "init").stderr


@pytest.mark.parametrize(
    ("link", "args"),
    [(".vibe-science", ["init"]), (".vibe-science/SPINE.md", ["spine", "INIT", "Began"])],
)
def test_nothing_is_written_through_a_link(repo, tmp_path, link, args):
    outside = tmp_path / "outside"
    outside.mkdir()
    (repo.path / link).parent.mkdir(exist_ok=True)
    (repo.path / link).symlink_to(outside / "file" if link.endswith(".md") else outside)
    assert repo.vibe("research", *args, check=False).returncode == 2
    assert not list(outside.iterdir())


def test_data_honours_the_domain_config_and_is_seen_by_the_gate(repo):
    rows = "Wave 2\r\n\r\nage;dose;Label\r\n30;1,5;ja\r\n41;;nein\r\n52;0,5;ja\r\n35;2;nein\r\n"
    repo.write({"wave.csv": rows.encode("utf-16")})
    status, result = outcome(repo, "data", "wave.csv", "--samples", "4")
    assert (status, result["gate"], result["status"]) == (0, "DQ1", "PASS")
    assert [each["check"] for each in result["not_checked"]] == ["cross_check"]
    config = "thresholds:\n  dq_gates:\n    dq1_max_missing_frac: 0.1\n"
    repo.write(in_folder({"domain-config.yaml": config}))
    status, result = outcome(repo, "data", "--gate", "dq1", "--data", "wave.csv", "--save")
    assert status == 1
    assert [each["flagged"] for each in result["checks"] if not each["passed"]] == [["dose"]]
    assert repo.json("gates", "DQ1", check=False)["gates"][0]["status"] == "fail"
    repo.write({"wave.csv": rows.replace(";;", ";1;"), "src/fit.py": ""})
    repo.vibe("research", "data", "../wave.csv", "--save", cwd="src")
    assert repo.json("gates", "DQ1")["gates"][0]["status"] != "fail"


@pytest.mark.parametrize(("name", "text"), [("a.json", "{}"), ("a.json", ""), ("a.csv", "")])
def test_an_empty_input_is_no_pass(repo, name, text):
    repo.write({name: text})
    assert outcome(repo, "data", name)[0] == 1


def test_sync(repo):
    repo.write(
        {"f.md": "# F\nAUC 0.85 in 120 people.\n", "r.json": '{"auc": 0.847}', "n.csv": "n\n120"}
    )
    done = repo.vibe("research", "sync", "r.json", "f.md", "n.csv", check=False)
    assert done.returncode == 1
    assert "f.md:2: 0.85 is not in the data\n  nearest: r.json: auc = 0.847" in done.stdout
    flags = ("--md", "f.md", "--json", "r.json", "--json", "n.csv", "--tolerance", "0.01")
    status, result = outcome(repo, "sync", *flags)
    assert (status, result["status"], result["matched"]) == (0, "PASS", 2)


def test_harness(repo):
    status, result = outcome(repo, "harness", "-0.4", "-0.3", "1e-1")
    assert (status, result["verdict"], result["kept"]["matched"]) == (1, "ARTIFACT", -0.25)
    named = ("--raw", "OR=4", "--conditioned", "3", "--matched", "2")
    assert repo.vibe("research", "harness", *named).stdout.startswith("ROBUST")
    levels = "- **Confounder Harness:**\n  - Raw: 0.4\n  - Conditioned: 0.3\n  - Matched: 0.1\n"
    repo.write(in_folder({"CLAIM-LEDGER.md": claim("C-001") + levels}))
    assert outcome(repo, "harness", "c1")[1]["verdict"] == "CONFOUNDED"


def test_spine(repo):
    repo.write(in_folder({"spine.md": "# Mine\n"}))
    repo.vibe("research", "spine", "data-load", "Loaded wave 2", "--input", "wave2.csv")
    flags = ("--spine", ".vibe-science/spine.md", "--type", "REVIEW", "--action")
    repo.vibe("research", "spine", *flags, "Tried", "--validate-only")
    repo.vibe("research", "spine", *flags, "Reviewed")
    entries = repo.json("research", "spine")["entries"]
    assert [(e["type"], e["action"], e["inputs"]) for e in entries] == [
        ("DATA_LOAD", "Loaded wave 2", "wave2.csv"),
        ("REVIEW", "Reviewed", ""),
    ]


NODES = {"node-001": node(confidence=0.8, metrics={"auc": 0.7})} | {
    f"node-00{n}": node(status="buggy", debug_attempts=3) for n in range(2, 7)
}
TROUBLED = in_folder(
    {
        "STATE.md": state("## Open Questions\n1. Is it \x07age?\n", rq="RQ-001", stage=1, cycle=9),
        "TREE-STATE.json": tree(NODES),
        "SERENDIPITY.md": "## S-001\n- Cycle: 2\n- Score: 12\n- Description: "
        + "owls \x1b[2J" * 30,
        "CLAIM-LEDGER.md": claim("C-001").replace("It is so", "a | b <img src=x>"),
        "PROGRESS.md": "## Cycle 9\n- **Result:** Nothing\n## Cycle 8\n- **Result:** Older\n",
    }
)


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("status", ["UNHEALTHY", "tree-collapse", "S-001 (score 12, due in cycle 7)"]),
        ("next", ["under node-001", "node-006: still buggy after 3", "6 of 20 nodes"]),
        ("observe", ["missing_spine", "RQ-001 has no folder"]),
    ],
)
def test_text_fits_a_terminal(repo, name, said):
    repo.write(TROUBLED)
    text = repo.vibe("research", name).stdout
    assert [part for part in said if part not in text] == []
    assert all(len(line) <= 80 and line.isprintable() for line in text.splitlines())


def test_a_named_tree_needs_no_project(repo):
    repo.write({"tree.json": tree(NODES)})
    assert repo.json("research", "status", "--tree", "tree.json")["tree"]["health"] == "fail"
    assert repo.json("research", "next", "tree.json")["node"] == "node-001"


def test_observe_halts_on_a_broken_tree(repo):
    repo.write(TROUBLED | in_folder({"TREE-STATE.json": '{\n"nodes": oops'}))
    status, result = outcome(repo, "observe", "--project", ".vibe-science/")
    assert (status, result["status"], result["alerts"][0]["line"]) == (1, "HALT", 2)


def test_handoff(repo):
    repo.commit(TROUBLED | {"fit.py": "a\nb\nc\nd\n", "old.py": "x"})
    repo.commit({"fit.py": "a\nB\nC\nd\n"})
    assert repo.json("research", "handoff")["files_modified"] == [
        {"path": "fit.py", "change": "modified", "lines": [[2, 3]]}
    ]
    repo.write({"old.py": None, "new.py": "y"})
    repo.vibe("research", "handoff", "--to", "reviewer", "--since", "HEAD~", "--output", "H.md")
    text = (repo.path / "H.md").read_text(encoding="utf-8")
    for part in (
        "## HANDOFF: this session \u2192 reviewer",
        "- Best node: node-001 (auc 0.7)\n- Last cycle: Result: Nothing\n",
        r"| C-001 | UNVERIFIED | 0.50 | a \| b \<img src=x> |",
        "- fit.py: modified, lines 2-3\n- new.py: added\n- old.py: deleted\n",
        "Seed S-001 is due for triage",
        "Gate T3 fails",
        "Prune node-002",
    ):
        assert part in text


@pytest.mark.parametrize(
    ("args", "said"),
    [
        (["status"], "research init"),
        (["data", "DQ1"], "Name one file"),
        (["data", "absent.csv"], "absent.csv"),
        (["sync", "a.json"], "its JSON"),
        (["harness", "0.4", "0.3"], "three effects"),
        (["harness", "0", "0.3", "0.2"], "no effect"),
        (["harness", "0.4", "big", "0.2"], "conditioned effect 'big'"),
        (["spine", "NAP", "Slept"], "no type of action"),
        (["spine", "INIT", "x" * 501], "500 characters"),
    ],
)
def test_wrong_usage(repo, args, said):
    done = repo.vibe("research", *args, check=False)
    assert (done.returncode, done.stdout) == (2, "")
    assert said in done.stderr
