"""Tree health, the choice of the next node, stop conditions and drift."""

import pytest

from tests.research.notes import claim, node, notebook, state, tree
from vibe_hooks.research.checks import failed
from vibe_hooks.research.files.tree import health
from vibe_hooks.research.files.tree_forms import read_tree
from vibe_hooks.research.steering.observe import observe
from vibe_hooks.research.steering.selection import advise
from vibe_hooks.research.steering.status import Status

TREE = "TREE-STATE.json"


def drafts(count, status="good"):
    return {f"{status}{n}": node(status=status) for n in range(count)}


def chain(parent, changes, kind="improve"):
    names = [parent, *(f"{parent}-{n}" for n in range(len(changes)))]
    return {
        name: node(above, kind=kind, metric_delta=change)
        for above, name, change in zip(names, names[1:], changes, strict=False)
    }


@pytest.mark.parametrize(
    ("nodes", "mode", "faults"),
    [
        (drafts(1) | drafts(4, "buggy"), "branching", []),
        (drafts(1) | drafts(5, "buggy"), "branching", ["good_ratio"]),
        (drafts(1) | drafts(9, "pending"), "branching", []),
        (drafts(2) | chain("good0", [{"auc": 0}] * 4), "hybrid", []),
        (drafts(2) | chain("good0", [{"auc": 0}] * 5), "hybrid", ["no_stale_branches"]),
        (drafts(2) | chain("good0", [{"auc": 0}] * 5 + [{"auc": 0.1}]), "hybrid", []),
        (drafts(2) | chain("good0", [{"val_loss": -0.1}] * 5), "hybrid", []),
        (drafts(2) | chain("good0", [{"auc": -0.1}] * 5, "ablation"), "hybrid", []),
        (drafts(1) | chain("good0", [{"auc": 0.1}] * 9), "hybrid", ["branch_diversity"]),
        (drafts(1) | chain("good0", [{"auc": 0.1}] * 9), "LINEAR", []),
        (drafts(1) | chain("good0", [{"auc": 0.1}] * 10), "linear", ["exploration_ratio"]),
    ],
)
def test_health(nodes, mode, faults):
    assert [check.name for check in failed(health(read_tree(tree(nodes, mode=mode))))] == faults


def test_the_score_weighs_confidence_gain_and_novelty(tmp_path):
    nodes = {
        "a": node(confidence=0.9, claim_ids=["c1"], metrics={"auc": 0.6}),
        "b": node(confidence=0.5),
        "a2": node("a", confidence=0.5, metrics={"auc": 0.8}),
        "a3": node("a", claim_ids=["C-002"], confidence=1),
    }
    ledger = claim("C-001", confidence=0.4) + claim("C-002", "REJECTED", 0.9)
    advice = advise(notebook(tmp_path, {TREE: tree(nodes), "CLAIM-LEDGER.md": ledger}))
    scores = [(c.node.id, c.score) for c in advice.candidates]
    assert scores == [("a2", 0.41), ("b", 0.4), ("a", 0.29), ("a3", 0.05)]
    assert advice.step[:3] == ("expand", "a2", ("draft",))


def test_a_stale_branch_loses_half_a_point(tmp_path):
    nodes = {"a": node(confidence=0.9), "b": node(confidence=0.1)} | chain("a", [{"auc": 0}] * 5)
    best, second, *_ = advise(notebook(tmp_path, {TREE: tree(nodes)})).candidates
    assert (best.node.id, best.score, second.node.id, second.score) == ("b", 0.16, "a", 0.09)


def test_pruning(tmp_path):
    nodes = {
        "spent": node(status="buggy", debug_attempts=3),
        "twice": node(status="buggy", debug_attempts=2),
        "chained": node(status="buggy"),
        "try": node("chained", "buggy", "debug"),
        "again": node("try", "buggy", "debug"),
        "last": node("again", "buggy", "debug"),
        "mended": node(status="buggy", debug_attempts=3),
        "fix": node("mended", "good", "debug"),
        "vetoed": node(r2_verdict="VETO", confidence=1),
        "heir": node("vetoed", confidence=1),
    }
    advice = advise(notebook(tmp_path, {TREE: tree(nodes)}))
    assert set(advice.prune) == {"spent", "chained", "try", "again", "last", "vetoed", "heir"}
    assert (advice.debug, advice.step.node) == (["twice"], "fix")


@pytest.mark.parametrize(
    ("nodes", "top", "step"),
    [
        ({}, {}, ("draft", None)),
        (drafts(1, "buggy"), {}, ("debug", "buggy0")),
        (
            drafts(1) | drafts(1, "pending") | {"d": node("good0", "pending", "debug")},
            {},
            ("run", "d"),
        ),
        (drafts(19), {}, ("expand", "good0")),
        (drafts(20), {}, ("close-stage", "good0")),
        (drafts(20), {"current_stage": 2}, ("expand", "good0")),
        (drafts(3), {"current_stage": 4, "best_node": "good1"}, ("expand", "good1")),
        (drafts(3), {"current_stage": 5}, ("synthesize", "good0")),
        (drafts(3), {"tree_mode": "linear"}, ("expand", "good2")),
    ],
)
def test_the_next_step(tmp_path, nodes, top, step):
    assert advise(notebook(tmp_path, {TREE: tree(nodes, **top)})).step[:2] == step


def test_a_high_seed_interrupts_and_a_failed_gate_comes_first(tmp_path):
    files = {
        TREE: tree(drafts(2)),
        "SERENDIPITY.md": "## S-001\n- Score: 15\n- Node: good1\n",
        "STATE.md": state("## R2 Status\n- Open demands: 2\n", dq_gates="{DQ1: FAIL}"),
    }
    advice = advise(notebook(tmp_path, files))
    assert advice.step[:3] == ("follow-seed", "good1", ("serendipity",))
    assert advice.blockers == ["Gate DQ1 has failed.", "The reviewer's demands are open: 2"]


RQ, LEDGER = "RQ-001-x/RQ.md", "CLAIM-LEDGER.md"
MET = "## Success Criteria\n- [x] Replicated\n## Kill Conditions\n- [ ] No effect\n"
FIVE = "".join(claim(f"C-00{n}") for n in range(1, 6))
PENDING_FIX = {"d": node("buggy0", "pending", "debug")}


@pytest.mark.parametrize(
    ("files", "stops"),
    [
        ({RQ: MET, LEDGER: claim("C-001", "VERIFIED")}, ["success"]),
        ({RQ: MET, LEDGER: claim("C-001", "VERIFIED") + claim("C-002")}, []),
        ({RQ: MET.replace("[x]", "[ ]"), LEDGER: claim("C-001", "VERIFIED")}, []),
        ({RQ: MET.replace("[ ]", "[X]")}, ["negative-result"]),
        ({RQ: "- DATA_AVAILABLE score: 0.4"}, ["negative-result"]),
        ({RQ: "- DATA_AVAILABLE score: 0.5"}, []),
        ({"SERENDIPITY.md": "## S-001\n- Score: 15/20"}, ["serendipity-pivot"]),
        ({"SERENDIPITY.md": "## S-001\n- Score: 14/20"}, []),
        ({"STATE.md": state(cycle=15)}, []),
        ({"STATE.md": state(cycle=16), LEDGER: FIVE}, ["diminishing-returns"]),
        ({"STATE.md": state(cycle=18), LEDGER: FIVE + claim("C-006")}, []),
        ({TREE: tree(drafts(2, "pruned"))}, ["dead-end"]),
        ({TREE: tree(drafts(5, "buggy"))}, ["tree-collapse"]),
        ({TREE: tree(drafts(5, "buggy") | PENDING_FIX)}, []),
    ],
)
def test_stop_conditions(tmp_path, files, stops):
    assert [stop.condition for stop in Status(notebook(tmp_path, files)).stops] == stops


SOUND = {"STATE.md": state(rq="RQ-001", stage=1), "SPINE.md": "", RQ: ""}
DATA, LOG = "RQ-001-x/03-data/wave 2.csv", "RQ-001-x/07-audit/decision-log.md"
RISKY = "## A-001\n- **Risk:** HIGH\n- **Status:** ACTIVE\n- **Cycles untested:** "


@pytest.mark.parametrize(
    ("files", "checks"),
    [
        ({}, []),
        ({DATA: ""}, ["orphaned_file"]),
        ({DATA: "", "PROGRESS.md": "Read `wave 2.csv`."}, []),
        (
            {"RQ-001-x/06-runs/r7/metrics.json": "", "PROGRESS.md": "See r7."},
            ["missing_decision_log"],
        ),
        ({"RQ-001-x/06-runs/r7/metrics.json": "", LOG: "Chose r7"}, []),
        ({"RQ-002-y/notes.md": ""}, ["missing_rq"]),
        ({TREE: tree({}, current_stage=2)}, ["stage_desync"]),
        ({TREE: tree({"a": node("gone", claim_ids=["C-009"])})}, ["unknown_node", "unknown_claim"]),
        ({TREE: "{", DATA: ""}, ["unreadable_file", "orphaned_file"]),
        ({"STATE.md": state(claims_total=3)}, ["count_desync"]),
        ({LEDGER: claim("C-001") + claim("C-999999999")}, ["claim_id_gaps"]),
        ({"SERENDIPITY.md": "## S-001\n- Score: 99"}, ["unreadable_entry"]),
        ({"ASSUMPTION-REGISTER.md": RISKY + "5"}, []),
        ({"ASSUMPTION-REGISTER.md": RISKY + "6"}, ["untested_assumption"]),
    ],
)
def test_drift(tmp_path, files, checks):
    assert [alert.check for alert in observe(notebook(tmp_path, SOUND | files))] == checks
