"""Each gate passes on a finished study, and fails when one thing in it is spoiled."""

import json
import os
import random
import re

import pytest

from tests.research.gates.study import (
    ARTEFACTS,
    HASTY_CLAIM,
    OPEN_CLAIM,
    RQ,
    RUN,
    SOUND_CLAIM,
    TOP,
    artefact,
    ledger,
    on_disk,
    study,
    verdict,
)
from tests.sandbox import PROJECT
from vibe_hooks.research.gates.table import GATES

DATA, WORDS = f"{RQ}/03-data/loaves.csv", f"{RQ}/03-data/data-dictionary.md"
LOG, TREE, LEDGER = f"{RQ}/07-audit/decision-log.md", "TREE-STATE.json", "CLAIM-LEDGER.md"
GONE = object()


def spoiled(name, where=None, value=GONE):
    """The study without a file, with a text replaced in it, or with a dotted key set."""
    files = study()
    name = artefact(name) if name in ARTEFACTS else name
    if where is None:
        files[name] = value
    elif isinstance(files[name], str):
        assert where in files[name]
        files[name] = files[name].replace(where, value)
    else:
        *steps, last = (int(step) if step.isdigit() else step for step in where.split("."))
        holder = files[name]
        for step in steps:
            holder = holder[step]
        holder[last] = value
    return {name: content for name, content in files.items() if content is not GONE}


def test_every_gate_passes_on_a_finished_study(judge):
    results = judge(study())
    assert len(results) == len(GATES)
    assert {
        name: gate["reason"] for name, gate in results.items() if gate["status"] != "pass"
    } == {}


DISPUTED = OPEN_CLAIM.replace("UNVERIFIED", "DISPUTED")
FAILURES = [
    ("G0", "such as NaN", DATA, "9.5", "NaN"),
    ("G0", "no rows", DATA, None, "id,oven,height\n"),
    ("G0", "never closed", DATA, "right", '"right'),
    ("G1", "repeated or empty id", DATA, "3,left", "2,left"),
    ("G1", "declared float", DATA, "9.5", "tall"),
    ("G1", "Several columns", DATA, "id,oven", "id,height"),
    (
        "G1",
        "required column flour",
        "domain-config.yaml",
        None,
        "dq1:\n  required_columns: [flour]",
    ),
    ("G2", "no decision", LOG),
    ("G3", "loss is not finite", f"{RUN}/metrics.json", "loss", float("nan")),
    ("G3", "1 seed", f"{RUN}/manifest.json", "seeds", [1, 1]),
    ("G3", "crashed", f"{RUN}/logs/stderr.log", None, "Traceback (most recent call last):\n"),
    ("G4", "no baseline", f"{RUN}/metrics.json", "baseline", None),
    ("G4", "no metric", f"{RUN}/metrics.json", None, {}),
    ("G5", "no figures", f"{RUN}/figures/height.svg"),
    ("G5", "not valid JSON", f"{RUN}/manifest.json", None, "{"),
    ("G6", "score 0.59", f"{RUN}/manifest.json", "vlm_score", 0.59),
    ("L0", "no DOI or PMID", "L0", "sources.0.doi_or_pmid", "a paper I recall"),
    ("L0", "must be true", "L0", "sources.0.verified", False),
    ("L0", "C-009 is not in the ledger", "L0", "claims_verified.0.claim_id", "C-009"),
    ("L0", "no L0 artefact", "L0"),
    ("L1", "1 database", f"{RQ}/queries.log"),
    ("L2", "not on file", "L2", "r2_ensemble_reports.0.report_id", "ENS-20260310-00"),
    ("L2", "says REJECT", "L2", "r2_ensemble_reports.0.verdict", "REJECT"),
    ("D0", "fewer than 2 alternatives", LOG, "2. A covariate, rejected as too weak\n", ""),
    ("D0", "how reversible", LOG, "LOW, once baked", "HIGH | MEDIUM | LOW"),
    ("D0", "no id of the form", LOG, "DEC-20260301-001", "Ovens"),
    ("D0", "C-007, which is not", LOG, "C-001", "C-007"),
    ("D1", "says ARTIFACT", "D1", "confounder_harness.verdict", "ARTIFACT"),
    ("D1", "changes direction", "D1", "confounder_harness.level3_matched.sign", "negative"),
    ("D1", "is waived", "D1", "confounder_harness", {"verdict": "NOT_APPLICABLE"}),
    ("D1", "components give 0.80", "D1", "confidence.computed_score", 0.88),
    ("D1", "finite number", "D1", "confidence.E", float("nan")),
    ("D1", "did not survive", "D1", "falsification_attempts.1.claim_survived", False),
    ("D1", "needs 3 entries", "D1", "falsification_attempts", []),
    ("D1", "cites no DOI", "D1", "evidence_chain.0.reference", "notes.md"),
    ("D1", "without a review", LEDGER, None, ledger(SOUND_CLAIM, HASTY_CLAIM)),
    (
        "D1",
        "depends on C-002",
        LEDGER,
        None,
        ledger(SOUND_CLAIM + "- **Depends on:** C-002\n", OPEN_CLAIM),
    ),
    ("D2", "UNVERIFIED in the ledger", LEDGER, None, ledger(OPEN_CLAIM)),
    ("D2", "CONFOUNDED", "D2", "claims.0.confounder_harness_verdict", "CONFOUNDED"),
    ("D2", "0.95 here", "D2", "claims.0.confidence_score", 0.95),
    ("D2", "does not exist", f"{RQ}/08-tree/final.md"),
    ("T0", "hyperparameter in stage 1", TREE, "nodes.node-3.stage", 1),
    ("T0", "not in the tree", TREE, "nodes.node-3.parent_id", "node-9"),
    ("T0", "no plan", TREE, "nodes.node-3.think_plan", ""),
    ("T1", "more than 3", TREE, "nodes.node-1.debug_attempts", 4),
    ("T2", "repeats its sibling", TREE, "nodes.node-4.think_plan", "4  Degrees"),
    ("T3", "good_ratio", TREE, "nodes", {f"n{n}": {"status": "buggy"} for n in range(5)}),
    ("B0", "at least 0.5", "B0", "data_availability_score", 0.4),
    ("B0", "no B0 artefact", "B0"),
    ("B0", "none of the gaps", "B0", "verified_novel_gaps.0.gap_id", "GAP-009"),
    ("S1", "fewer than 2 seeds", f"{RUN}/manifest.json", "seeds", [1]),
    ("S1", "without a good node", TREE),
    ("S2", "without beating", TREE, "nodes.node-2.metrics.height", 11),
    ("S3", "fewer than 3 drafts", TREE, "nodes.node-5.node_type", "improve"),
    ("S4", "says FAIL", "S4", "r2_batch_review.verdict", "FAIL"),
    ("S4", "says ARTIFACT", "S4", "promoted_claims_harnesses.0.harness_verdict", "ARTIFACT"),
    ("S4", "FAILED", "S4", "cross_validation_result", "FAILED"),
    ("S4", "different seeds", "S4", "multi_seed_results.2.seed", 1),
    ("S5", "C-002 is DISPUTED", LEDGER, None, ledger(SOUND_CLAIM, DISPUTED)),
    ("S5", "D2 has not passed", "D2"),
    ("DQ1", "zero_variance", "DQ1", "features.0.variance", 0),
    ("DQ1", "has_data", "DQ1", None, {}),
    ("DQ2", "beats_baseline", "DQ2", "model_metric", 0.4),
    ("DQ3", "adequate_sample", "domain-config.yaml", None, "thresholds: {dq3_min_sample_size: 99}"),
    ("DQ4", "numbers_match failed", "DQ4", "checks.0.passed", False),
    ("DQ4", "says FAIL", "DQ4", "status", "FAIL"),
    ("DQ4", "no check that passed", "DQ4", "checks", []),
    ("DQ4", "11.5 is not in", f"{RQ}/02-analysis/FINDINGS.md", "10.5", "11.5"),
    ("DD0", "oven has no meaning", WORDS, "Where it was baked", ""),
    ("DD0", "id has no meaning", WORDS),
    ("DC0", "no logged decision", f"{RQ}/RQ.md", " (DEC-20260301-001)", ""),
    (
        "DC0",
        "no logged decision",
        "SPINE.md",
        None,
        "### 2026-03-01 | DESIGN_CHANGE\n- Action: Dropped rye",
    ),
    ("V0", "marked FAIL", "V0", "gate_result", "FAIL"),
    ("V0", "missed 1", "V0", "seeded_faults.0.caught", False),
    ("V0", "no fault that it could", "V0", "seeded_faults.0.equivalence_status", "EQUIV"),
    ("V0", "accused 2", "V0", "false_accusations", 2),
    ("J0", "11 of 18", "J0", "dimensions.escalation.score", 1),
    ("J0", "no usable score", "J0", "dimensions.escalation.score", 9),
    ("G2", "Dev refused it", verdict("G2"), "verdict", "FAIL"),
    ("G5", "records G5 as failed", "STATE.md", "cycle: 12", "gates_status: {G5: fail}"),
]


@pytest.mark.parametrize("case", FAILURES, ids=lambda case: f"{case[0]} {case[1]}")
def test_a_gate_fails_with_its_reason_and_a_fix(judge, case):
    gate, reason, *change = case
    result = judge(spoiled(*change), gate)[gate]
    assert result["status"] == "fail"
    assert any(reason in finding["message"] and finding["fix"] for finding in result["findings"])


def test_prior_work_must_be_searched(judge):
    files = {
        name: text for name, text in study().items() if not re.search("queries|precheck", name)
    }
    assert "no search for prior work" in judge(files, "l-1")["L-1"]["reason"]


def test_every_gate_has_a_failing_test():
    assert {case[0] for case in FAILURES} | {"L-1"} == set(GATES)


def test_the_manual_has_the_same_table():
    page = (PROJECT / "docs/gates.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| ([A-Z]{1,2}-?\d) ([A-Z].*?) \| (.*?) \| .*?(†?) \|$", page, re.M)
    assert rows == [(g.id, g.name, g.due, "†" * bool(g.reviewer)) for g in GATES.values()]


def test_without_verdicts_the_reviewers_part_is_open(judge):
    results = judge({name: text for name, text in study().items() if "verdicts" not in name})
    for gate in GATES.values():
        assert results[gate.id]["status"] == ("needs-review" if gate.reviewer else "pass")


@pytest.mark.parametrize(
    ("gate", "status", "change"),
    [
        ("G0", "needs-review", (verdict("G0"), "reason", "")),
        ("G0", "fail", (verdict("G0"), None, "{")),
        ("G0", "fail", ("gates/verdicts/second-opinion.json", None, '{"verdict": "FAIL",}')),
        ("G0", "needs-review", (verdict("G0"), "covers", ["another.csv"])),
        ("D1", "needs-review", ("D1",)),
        ("J0", "needs-review", ("J0",)),
        ("G3", "not-due", (f"{RUN}/manifest.json", "status", "failed")),
        ("S3", "not-due", (TREE, "nodes.node-5.stage", 1)),
        ("G0", "pass", (DATA, "left,9.5", "Nan,9.5")),
        ("D1", "not-due", (LEDGER, "VERIFIED", "REJECTED")),
    ],
)
def test_other_statuses(judge, gate, status, change):
    assert judge(spoiled(*change), gate)[gate]["status"] == status


def test_a_pass_in_state_is_no_evidence(judge):
    results = judge({"STATE.md": "---\ngates_status: {B0: pass, G0: pass, G1: pending}\n---\n"})
    statuses = [results[gate]["status"] for gate in ("B0", "G0", "G1")]
    assert statuses == ["fail", "needs-review", "not-due"]


def test_a_review_report_that_names_its_gate_is_a_verdict(judge):
    report = "```yaml\nensemble_id: ENS-1\ngate: S1\ndecision: WEAK_ACCEPT\nmotivation: Fine\n```"
    files = spoiled(verdict("S1")) | {f"{RQ}/05-reviewer2/batch.md": report}
    assert judge(files, "S1")["S1"]["status"] == "pass"


@pytest.mark.parametrize(("caught", "score", "status"), [(1, 11, "fail"), (2, 12, "needs-review")])
def test_a_review_block_can_fail_v0_and_j0_but_not_pass_them(judge, caught, score, status):
    block = f"```vibe-review\nsfi_injected: 2\nsfi_caught: {caught}\nj0_score: {score}\n```"
    results = judge({f"{RQ}/05-reviewer2/review.md": block}, "V0", "J0")
    assert [gate["status"] for gate in results.values()] == [status, status]


def test_a_saved_data_check_fails_its_gate_until_it_is_run_again(repo):
    repo.write(on_disk({"STATE.md": ""}))
    for rows, status in (("a,b\n1,5\n2,5\n", "fail"), ("a,b\n1,5\n2,7\n", "needs-review")):
        repo.write({"features.csv": rows})
        repo.vibe("research", "data", "features.csv", "--save", check=False)
        assert repo.json("gates", "DQ1", check=False)["gates"][0]["status"] == status


def test_the_latest_result_for_each_source_decides(judge):
    def result(source, day, passed):
        fields = {"gate": "DQ1", "source": source, "timestamp": f"2026-03-{day}T09:00:00Z"}
        checks = {"status": "PASS" if passed else "FAIL", "checks": [{"passed": passed}]}
        return {f"gates/DQ1-{source}{day}.json": fields | checks}

    assert judge(result("a", 10, False) | result("b", 11, True))["DQ1"]["status"] == "fail"
    assert judge(result("a", 12, True))["DQ1"]["status"] == "needs-review"


def test_artefacts_are_found_by_their_keys_and_as_windows_saves_them(judge):
    files = {}
    for number, (name, value) in enumerate(study().items()):
        text = json.dumps(value, indent=2) if isinstance(value, dict) else value
        if name in map(artefact, ("B0", "L0", "L2", "D2", "S4", "S5", "V0", "J0")):
            name = f"{RQ}/04-validation/note-{number}.yaml"
        files[name.upper()] = text.replace("\n", "\r\n").encode("utf-16")
    assert {gate["status"] for gate in judge(files).values()} == {"pass"}


def test_a_projects_own_schema_replaces_ours_but_cannot_pass_a_failure(judge):
    own = {"schemas/vigilance-check.schema.json": {"required": ["witness"]}}
    assert "witness is missing" in judge(study() | own, "V0")["V0"]["reason"]
    lax = {f"schemas/{gate.schema}.schema.json": {} for gate in GATES.values() if gate.schema}
    assert "marked FAIL" in judge(spoiled("V0", "gate_result", "FAIL") | lax, "V0")["V0"]["reason"]


def test_fuzz_gates(judge):
    """With schemas that admit anything, no value in any file may crash a gate."""
    chance = random.Random(3)
    junk = [None, [], {}, [[]], [{}], "", "x", -1, 1e308, float("inf"), True, {"a": [1]}, "\x1b[2J"]
    lax = {f"schemas/{gate.schema}.schema.json": {} for gate in GATES.values() if gate.schema}

    def damaged(value):
        if isinstance(value, dict | list) and value and chance.random() < 0.85:
            key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
            value[key] = damaged(value[key])
            return value
        return chance.choice(junk)

    for _ in range(25 * int(os.environ.get("FUZZ_FACTOR", 1))):
        files = study()
        for name in chance.sample(sorted(files), 20):
            if isinstance(text := files[name], str):
                at = chance.randrange(len(text) + 1)
                files[name] = (
                    text[:at] + chance.choice('|\n#:,"[`') + text[at + chance.randrange(9) :]
                )
            else:
                files[name] = json.dumps(damaged(files[name]))
        assert len(judge(files | lax)) == len(GATES)


def test_a_fresh_project_has_nothing_due(repo):
    repo.vibe("research", "init")
    assert {gate["status"] for gate in repo.json("gates")["gates"]} == {"not-due"}


def test_rev_judges_a_commit_and_every_format_shows_the_fault(repo):
    other_review = {LEDGER: ledger(SOUND_CLAIM.replace("0310-001", "0309-001"))}
    repo.commit(on_disk(spoiled("V0", "gate_result", "FAIL") | other_review))
    repo.write(on_disk(study()))
    assert repo.vibe("gates", "v0").returncode == 0
    shown = {
        form: repo.vibe("gates", "--rev", "HEAD", "--format", form, check=False, cwd=TOP)
        for form in ("text", "sarif", "github")
    }
    assert {done.returncode for done in shown.values()} == {1}
    path = f"{TOP}/{artefact('V0')}"
    assert re.search(r"^V0 +fail", shown["text"].stdout, re.M)
    assert max(map(len, shown["text"].stdout.splitlines())) <= 80
    assert shown["github"].stdout.startswith(f"::error file={path},line=21,title=gate-V0::")
    (result,) = json.loads(shown["sarif"].stdout)["runs"][0]["results"]
    assert result["ruleId"] == "gate-V0"


@pytest.mark.parametrize(
    ("args", "cause"),
    [(["Z9"], "Z9 is no gate"), (["--rev", "no"], "no commit"), ([], "research init")],
)
def test_wrong_usage(repo, args, cause):
    done = repo.vibe("gates", *args, check=False)
    assert (done.returncode, cause in done.stderr) == (2, True)


def test_a_filed_verdict_lapses_when_its_evidence_changes(repo):
    def status():
        return repo.json("gates", "G0")["gates"][0]["status"]

    repo.write(on_disk({DATA: "id,height\n1,9\n"}))
    assert repo.vibe("gates", "--strict", check=False).returncode == 1
    repo.vibe("research", "review", "verdict", "G0", "pass", "--by", "Dev", "--reason", "In range")
    assert status() == "pass"
    repo.write(on_disk({DATA: "id,height\n1,900\n"}))
    assert status() == "needs-review"
