"""An invented study that has been carried to its end, with the evidence for every gate."""

import copy
import json

from vibe_hooks.research.gates.table import GATES

TOP = ".vibe-science"
RQ = "RQ-001-proofing"
RUN = f"{RQ}/06-runs/run-1"
AT = "2026-03-10T09:00:00Z"
DOI = "10.5555/dough.2024.3"

OPEN_CLAIM = """
## {id}
- **Text:** Cold proofing raises loaf height
- **Type:** DATA
- **Evidence:** [DOI:10.5555/dough.2024.3]
- **Confidence:** 0.40
- **Status:** UNVERIFIED
"""
SOUND_CLAIM = """
## {id}
- **Text:** Cold proofing raises loaf height
- **Type:** DATA
- **Evidence:** [DOI:10.5555/dough.2024.3]
- **Confidence:** 0.80 (E=1.0, R=0.8, C=0.8, K=0.8, D=1.0)
- **Status:** VERIFIED
- **Confounder Harness:**
  - Raw: +0.50
  - Conditioned: +0.45
  - Matched: +0.40
  - Harness Verdict: ROBUST
- **Reviewer2:** ENS-20260310-001
- **counter_evidence_search:** DONE
"""
HASTY_CLAIM = OPEN_CLAIM.replace("UNVERIFIED", "VERIFIED")

#: With this on file, SOUND_CLAIM may be newly promoted as C-001.
ACCEPTED = {
    f"{TOP}/{RQ}/05-reviewer2/2026-03-10-ensemble-major-001.md": (
        "ensemble_id: ENS-20260310-001\nclaims_reviewed: [C-001]\ndecision: ACCEPT\n"
    )
}

DECISION = """# Decisions

## DEC-20260301-001

**Context:** No prior work on rye (gate L-1)
**Decision:** Pair the loaves by oven
**Justification:** The ovens differ by 9 degrees
**Alternatives considered:**
1. One oven only, rejected as too slow
2. A covariate, rejected as too weak
**Trade-offs accepted:** Half as many pairs
**Reversibility:** LOW, once baked
**Claims affected:** C-001
"""


def ledger(*claims):
    numbered = (claim.format(id=f"C-{number:03}") for number, claim in enumerate(claims, 1))
    return "# Claim ledger\n" + "".join(numbered)


def node(parent, kind, stage, height, plan, **more):
    fields = {"parent_id": parent, "node_type": kind, "stage": stage, "status": "good"}
    return fields | {"think_plan": plan, "metrics": {"height": height}} | more


def level(size, **more):
    return {"effect_size": size, "sign": "positive", "p_value": 0.01, **more}


_REVIEW = {"verdict": "ACCEPT", "report_id": "ENS-20260310-001", "reviewed_at": AT}
_FINAL = {"claim_id": "C-001", "final_status": "VERIFIED", "confidence_score": 0.8}
_SCORES = "specificity independence counter_evidence_search confounder_analysis"

ARTEFACTS = {
    "B0": {
        "rq_id": "RQ-001",
        "gaps": [
            {
                "gap_id": f"GAP-00{n}",
                "description": "Rye is untested",
                "evidence": "No hit in two indexes",
                "source": DOI,
            }
            for n in (1, 2, 3)
        ],
        "verified_novel_gaps": [
            {
                "gap_id": "GAP-001",
                "preprint_check": "NOT_ADDRESSED",
                "check_date": AT,
                "databases_checked": ["arXiv"],
            }
        ],
        "data_availability_score": 0.9,
        "hypothesis": {
            "text": "Cold raises height",
            "null_hypothesis": "Cold does nothing",
            "domain": "baking",
        },
        "predictions": {"if_true": "Cold loaves are taller", "if_false": "They are as tall"},
        "r2_brainstorm_verdict": {
            "verdict": "WEAK_ACCEPT",
            "report_id": "R2-B-001",
            "feedback": "Pair them",
        },
        "user_approved": True,
        "completed_at": AT,
    },
    "L0": {
        "review_id": "SRC-1",
        "sources": [
            {
                "doi_or_pmid": DOI,
                "verified": True,
                "verification_method": "manual",
                "source_type": "preprint",
            }
        ],
        "claims_verified": [
            {
                "claim_id": "C-001",
                "in_ledger": True,
                "confidence_computed": True,
                "type_honest": True,
            }
        ],
        "no_training_only_as_data": True,
        "all_claims_in_ledger": True,
        "checked_at": AT,
    },
    "L2": {
        "review_scope_id": "RQ-001",
        "r2_ensemble_reports": [_REVIEW | {"finding_id": "C-001"}],
        "fatal_flaws": [],
        "demanded_evidence": [],
        "counter_evidence_searches": [
            {
                "claim_id": "C-001",
                "databases_searched": ["arXiv"],
                "contradictions_found": [],
                "search_date": AT,
            }
        ],
        "all_findings_reviewed": True,
        "checked_at": AT,
    },
    "D1": {
        "claim_id": "C-001",
        "claim_text": "Cold proofing raises loaf height",
        "claim_type": "correlative",
        "claim_type_assigned_by": "orchestrator",
        "claim_type_locked": True,
        "evidence_chain": [
            {"source_type": "doi", "reference": DOI, "verified": True, "description": "A trial"}
        ],
        "confidence": {
            "E": 1,
            "R": 0.8,
            "C": 0.8,
            "K": 0.8,
            "D": 1,
            "computed_score": 0.8,
            "formula_version": "v5.0-geometric",
        },
        "confounder_harness": {
            "level1_raw": level(0.5, ci_lower=0.3, ci_upper=0.7),
            "level2_conditioned": level(0.45, confounders_controlled=["oven"]),
            "level3_matched": level(0.4, matching_method="exact", balance_check_passed=True),
            "verdict": "ROBUST",
        },
        "counter_evidence_search": {
            "status": "DONE",
            "databases_searched": ["arXiv"],
            "queries_used": ["cold proof no effect"],
            "contradictions_found": [],
            "alternative_explanations": [],
        },
        "dependencies": [],
        "assumptions": [],
        "falsification_attempts": [
            {"test_description": test, "result": "It held", "claim_survived": True}
            for test in ("Shuffle", "Hold out", "Stratify")
        ],
        "promoted_at": AT,
    },
    "D2": {
        "rq_id": "RQ-001",
        "conclusion_text": "Cold proofing gives taller loaves.",
        "claims": [_FINAL | {"confounder_harness_verdict": "ROBUST"}],
        "r2_final_verdict": _REVIEW,
        "tree_snapshot_ref": "08-tree/final.md",
        "knowledge_base_updated": True,
        "progress_complete": True,
        "all_confounder_harnesses_complete": True,
        "concluded_at": AT,
    },
    "S4": {
        "rq_id": "RQ-001",
        "stage": 4,
        "ablation_matrix": [
            {
                "component": "cold",
                "removed": True,
                "metric_name": "height",
                "metric_baseline": 11,
                "metric_after_removal": 10,
                "metric_delta": -1,
                "contribution_assessment": "Needed",
            }
        ],
        "multi_seed_results": [
            {"seed": n, "config_id": "best", "primary_metric": 11, "all_metrics": {}}
            for n in (1, 2, 3)
        ],
        "promoted_claims_harnesses": [
            {"claim_id": "C-001", "harness_verdict": "ROBUST", "harness_file_ref": "gates/D1.json"}
        ],
        "cross_validation_attempted": True,
        "cross_validation_result": "PASSED - in a second kitchen",
        "r2_batch_review": {"verdict": "PASS", "report_id": "ENS-20260310-001"},
        "completed_at": AT,
    },
    "S5": {
        "rq_id": "RQ-001",
        "stage": 5,
        "r2_ensemble_verdict": _REVIEW,
        "d2_gate_reference": "gates/D2.json",
        "all_claims": [_FINAL],
        "disputed_claims_resolved": True,
        "tree_final_snapshot": "08-tree/final.md",
        "knowledge_base_updated": True,
        "all_artifacts_crystallized": True,
        "completed_at": AT,
    },
    "V0": {
        "review_id": "ENS-20260310-001",
        "seeded_faults": [
            {
                "fault_id": "SFI-01a",
                "category": "confounded_claim",
                "difficulty": "HARD",
                "caught": True,
                "equivalence_status": "DISCRIMINABLE",
                "r2_flag_text": "It reverses",
            }
        ],
        "real_claims_count": 10,
        "false_accusations": 1,
        "metrics": {"rms": 1, "far": 0.1, "rms_pass": True, "far_pass": True},
        "gate_result": "PASS",
        "v0_attempt_number": 1,
        "checked_at": AT,
    },
    "J0": {
        "judge_report_id": "J-20260310-001",
        "ensemble_reviewed": "ENS-20260310-001",
        "dimensions": {
            name: {"score": 2} for name in [*_SCORES.split(), "falsification_demand", "escalation"]
        },
        "verdict": "PASS",
    },
    "DQ1": {"features": [{"name": "height", "variance": 1.2, "missing_frac": 0}], "n_samples": 60},
    "DQ2": {"model_metric": 0.8, "baseline_metric": 0.5, "fold_metrics": [0.78, 0.82]},
    "DQ3": {"metric_value": 0.93, "sample_size": 60, "seed_results": [0.92, 0.94]},
    "DQ4": {
        "gate": "DQ4",
        "status": "PASS",
        "checks": [{"check": "numbers_match", "passed": True}],
    },
}

_FILES = {
    "STATE.md": "---\nrq: RQ-001\nstage: 5\ncycle: 12\ntree_mode: branching\n---\n",
    "CLAIM-LEDGER.md": ledger(SOUND_CLAIM),
    "TREE-STATE.json": {
        "nodes": {
            "node-1": node(None, "draft", 1, 9, "Wheat", debug_attempts=2),
            "node-2": node(None, "draft", 1, 8, "Rye"),
            "node-3": node("node-1", "hyperparameter", 2, 10, "4 degrees"),
            "node-4": node("node-1", "hyperparameter", 2, 11, "6 degrees"),
            "node-5": node(None, "draft", 3, 9, "Spelt"),
            "node-6": node("node-4", "ablation", 4, 10, "No cold"),
        }
    },
    f"{RQ}/RQ.md": "---\nstatus: completed\n---\n## Deviations\n- Two ovens (DEC-20260301-001)\n",
    f"{RQ}/00-brainstorm/literature-precheck.md": (
        "| Query | Database | Decision |\n|---|---|---|\n| cold rye | arXiv | PROCEED |\n"
    ),
    f"{RQ}/queries.log": (
        "**Query:** retarded dough\n**Database:** PubMed\n\n"
        "query: who cites the trial | database: OpenAlex\n"
    ),
    f"{RQ}/03-data/loaves.csv": "id,oven,height\n1,left,9.5\n2,right,10.5\n3,left,\n",
    f"{RQ}/03-data/data-dictionary.md": (
        "| Column | dtype | Meaning |\n|---|---|---|\n| id | int | The loaf |\n"
        "| oven | str | Where it was baked |\n| `height` | float | In cm |\n"
    ),
    f"{RQ}/02-analysis/FINDINGS.md": "Cold loaves reach 10.5 cm (n = 60).\n",
    f"{RQ}/02-analysis/findings.json": {"height": 10.5, "n": 60},
    "KNOWLEDGE/methods.md": "# Methods\n\nPair the loaves by oven.\n",
    f"{RQ}/05-reviewer2/2026-03-10-ensemble-final-001.md": (
        "```yaml\nensemble_id: ENS-20260310-001\ndecision: ACCEPT\n```\n"
    ),
    f"{RQ}/07-audit/decision-log.md": DECISION,
    f"{RQ}/08-tree/final.md": "The tree at the end.\n",
    f"{RUN}/manifest.json": {"seeds": [1, 2], "vlm_score": 0.6},
    f"{RUN}/metrics.json": {"loss": 0.2, "baseline": {"loss": 0.7}},
    f"{RUN}/report.md": "It ran.\n",
    f"{RUN}/figures/height.svg": "<svg/>",
    f"{RUN}/scripts/fit.py": "",
    f"{RUN}/logs/stderr.log": "0 errors\n",
}


def artefact(gate):
    return f"{RQ}/gates/{gate}.json"


def verdict(gate):
    return f"gates/verdicts/{gate}.json"


def study():
    """`{name: text or value}`, to be changed by the caller."""
    said = {"verdict": "PASS", "reviewer": "Dev", "reason": "Looked at it"}
    verdicts = {
        verdict(gate.id): {"gate": gate.id, **said} for gate in GATES.values() if gate.reviewer
    }
    return copy.deepcopy(
        _FILES | {artefact(gate): value for gate, value in ARTEFACTS.items()} | verdicts
    )


def on_disk(files, top=TOP):
    """As `Repo.write` takes them."""
    return {
        f"{top}/{name}": json.dumps(value, indent=1) if isinstance(value, dict) else value
        for name, value in files.items()
    }
