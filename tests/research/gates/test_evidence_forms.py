"""Evidence as people and other tools leave it: what must stop a push, and what must not."""

import pytest

from tests.research.gates.study import ARTEFACTS, RQ, RUN, SOUND_CLAIM, artefact, ledger, study

FINDING = {
    "finding_id": "F-1",
    "numbers_verified": True,
    "sample_size_reported": True,
    "r2_inline_checklist": {"numbers_match": True, "alternatives": True, "prior_art": False},
}
CHECKED, NOTE = f"{RQ}/04-validation/first.json", f"{RQ}/02-analysis/FINDINGS.md"
NUMBERS = {f"{RQ}/02-analysis/findings.json": {"accuracy": 0.847}}
SYNCED = {"status": "PASS", "matched": 3, "mismatched": 0}
REFUSAL = "```yaml\nensemble_id: ENS-1\ngate: {}\ndecision: REJECT\nmotivation: Too early\n```"
LONE_UNIT = {f"{RQ}/03-data/a.csv": "id,oven,height\n,,cm\n1,left,9\n2,right,8\n"}


def state(*lines):
    return {"STATE.md": "\n".join(["---", *lines, "---\n"])}


def tree(status):
    node = {"node_type": "draft", "status": status, "think_plan": ""}
    return {"TREE-STATE.json": {"nodes": {"node-1": node}}}


CASES = [
    ("B0", "not-due", state("cycle: 1")),
    ("B0", "not-due", state("cycle: 3", "phase: Phase 0 (brainstorm)")),
    ("B0", "fail", state("cycle: 2")),
    ("B0", "fail", state("cycle: 1", "phase: discovery")),
    ("T0", "pass", tree("pending")),
    ("T0", "fail", tree("running")),
    ("T3", "not-due", state("gates_status: {T3: pass}")),
    ("T3", "fail", {"gates/T3-1.json": {"status": "FAIL"}}),
    ("T3", "fail", {f"{RQ}/08-tree/health.json": {"gate": "T3", "status": "FAIL"}}),
    ("T3", "fail", {"gates/T3-1.json": "{"}),
    ("T3", "not-due", {"gates/T3-1.json": {"status": "FAIL"}, "gates/T3-2.json": SYNCED}),
    ("B0", "fail", {"gates/B0.json": ARTEFACTS["B0"] | {"status": "FAIL"}}),
    ("B0", "pass", {"gates/B0.json": ARTEFACTS["B0"], "gates/B0_check.json": {"error_count": 0}}),
    ("G0", "fail", {"gates/promotion.json": '{"claim_id": "C-0'}),
    ("G1", "needs-review", LONE_UNIT),
    ("G2", "fail", {"gates/G2.json": {"gate": "G2", "verdict": "FAIL"}}),
    ("G4", "not-due", {f"{RUN}/manifest.json": {"status": "in_progress"}}),
    ("S1", "not-due", {f"{RQ}/05-reviewer2/early.md": REFUSAL.format("S1")}),
    ("D1", "not-due", {f"{RQ}/05-reviewer2/early.md": REFUSAL.format("D1")}),
    ("DC0", "not-due", {f"{RQ}/RQ.md": "## Deviations\n- None so far.\n"}),
    ("DC0", "not-due", {f"{RQ}/RQ.md": "## Standard deviation of height\n- The outcome\n"}),
    ("DC0", "not-due", {"deviations.md": "# Deviations\n## Stage 1\n"}),
    ("DC0", "fail", {"deviations.md": "# Deviations\n- None of the rye was baked\n"}),
    ("DQ4", "needs-review", {CHECKED: FINDING}),
    ("DQ4", "fail", {CHECKED: FINDING | {"status": "FAIL"}}),
    ("DQ4", "fail", {CHECKED: FINDING | {"numbers_verified": False}}),
    ("DQ4", "fail", {CHECKED: FINDING | {"number_mismatches": [{"reported": 1, "source": 2}]}}),
    ("DQ4", "fail", {CHECKED: FINDING | {"sample_size_reported": False}}),
    ("DQ4", "fail", {CHECKED: FINDING | {"r2_inline_checklist": {}}}),
    ("DQ4", "needs-review", {"gates/DQ4-1.json": SYNCED}),
    ("DQ4", "fail", {"gates/DQ4-1.json": SYNCED | {"matched": 0}}),
    ("DQ4", "fail", NUMBERS | {NOTE: "Accuracy is 0.85.\n"}),
    ("DQ4", "needs-review", NUMBERS | {NOTE: "---\nrounded: true\n---\nAccuracy is 0.85.\n"}),
]


@pytest.mark.parametrize(("gate", "status", "files"), CASES)
def test_status(judge, gate, status, files):
    assert judge(files, gate)[gate]["status"] == status


def test_a_runs_report_is_believed_on_a_failure(judge):
    report = {f"{RUN}/report.md": "| Gate | Status |\n|-|-|\n| G3 | **FAIL** |\n| G4 | PASS |\n"}
    results = judge(study() | report, "G3", "G4")
    assert [gate["status"] for gate in results.values()] == ["fail", "pass"]


@pytest.mark.parametrize(("gate", "key"), [("V0", "gate_result"), ("J0", "verdict")])
def test_a_later_review_does_not_clear_a_claim_that_names_a_failed_one(judge, gate, key):
    later = "ENS-20260311-001"
    files = study()
    files[artefact(gate)][key] = "FAIL"
    for name, id_key in (("V0", "review_id"), ("J0", "ensemble_reviewed")):
        files[artefact(f"{name}_2")] = ARTEFACTS[name] | {id_key: later}
    assert "C-001 rests on review ENS-20260310-001" in judge(files, gate)[gate]["reason"]
    files["CLAIM-LEDGER.md"] = ledger(SOUND_CLAIM.replace("ENS-20260310-001", later))
    assert judge(files, gate)[gate]["status"] == "pass"
