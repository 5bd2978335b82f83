import json
import re

import pytest

from tests.research.ledgers import event, findings_of, heading, promoted
from tests.sandbox import PROJECT
from vibe_hooks.research.rules.table import RULES

CREATED, ACCEPTED = event("CREATED"), event("R2_REVIEWED", r2_verdict="ACCEPT")
REFUSED = event("R2_REVIEWED", r2_verdict="REJECT", narrative="Load was not controlled")
KILLED = CREATED + event("KILLED", kill_reason="PREMATURE")
DISPUTED = heading(status="DISPUTED", dispute_reason="Load was not controlled")
TABLE = "| ID | Status |\n|-|-|\n| C-001 | {} |\n\n"
LOG = "# Progress\n\n## 2026-03-02\n### Cycle 1\n- Action: weighed all forty chains\n"
ENTRY = "### Cycle 2\n- Action: oiled them\n"
SEED = {
    "seed_id": "SEED-20260301-001",
    "status": "QUEUED",
    "source": "USER",
    "score": 11,
    "causal_question": "Does grit in the oil cause the wear?",
    "falsifiers": ["Clean oil wears too", "Grit is absent", "Dry grit does nothing"],
    "discriminating_test": "Run clean and gritty oil side by side",
    "expected_value": "A cheaper way to keep chains",
    "source_run_id": "run-001",
    "pointers": ["03-data/wear.csv"],
    "created_cycle": 1,
    "triage_deadline_cycle": 6,
}


def files(ledger=None, **others):
    named = {name.replace("_", "-").upper() + ".md": text for name, text in others.items()}
    return {"CLAIM-LEDGER.md": ledger or heading(), **named}


def register(status):
    return f"## A-001\n- **Text:** The failed links were replaced\n- **Status:** {status}\n"


def scored(score, parts="E=0.8, R=0.6, C=0.6, K=0.2, D=0.8", **fields):
    return heading(confidence=f"{score} ({parts})", **fields)


def effects(matched):
    return f"\n  - Raw: 0.4\n  - Conditioned: 0.3\n  - Matched: {matched}\n  - Verdict: ROBUST"


def own_schema(**keywords):
    return files() | {"schemas/claim.schema.json": json.dumps(keywords)}


def backlog(count):
    return "".join(heading(f"C-{number}") for number in range(1, count + 1))


def seeds(seed):
    return files(serendipity=f"```yaml\n{json.dumps(seed, indent=1)}\n```\n")


def reported(ledger, *statuses, decision="REJECT"):
    """A report for each status, from ENS-1 on."""
    report = (
        "```yaml\nensemble_id: ENS-{}\nclaim_ledger:\n  - claim_id: C-001\n    status: {}\n"
        "    objection: Load: not controlled\nfatal_flaws:\n  - id: FF-1\n    status: PASS\n"
        f"decision: {decision}\n```\n"
    )
    return files(ledger) | {
        f"RQ-001/05-reviewer2/2026-03-10-ensemble-{'zyxw'[number]}-00{number}.md": report.format(
            number, status
        )
        for number, status in enumerate(statuses, 1)
    }


def argued(matched):
    """A claim whose support is all in its D1 artefact."""
    schema = {"required": ["evidence_chain"]}
    harness = {"raw": 0.4, "conditioned": 0.3, "matched": matched}
    case = {"claim_id": "C-001", "confounder_harness": harness, "evidence_chain": []}
    return files(promoted(confounder_harness=None, evidence=None, counter_evidence_search=None)) | {
        "gates/D1-C-001.json": json.dumps(case),
        "schemas/claim-promotion.schema.json": json.dumps(schema),
    }


def keyed(share):
    return files(heading(share=share)) | {"m.json": '{"wear": {"share": 0.42}}'}


FLOORED = "E=1, R=0, C=0, K=0, D=1"
ASSUMING = heading(assumptions="A-001")
NOTE = "- Raw: 0.4\n- Conditioned: 0.3\n- Matched: {}\n"

# A rule, what fails it, and the nearest thing that passes. A pair is (earlier, now).
CASES = [
    ("unreadable", "## C-xxx\n", "<!-- ## C-xxx -->\n"),
    ("unreadable", {"CLAIM-LEDGER.md": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"}, {"CLAIM-LEDGER.md": ""}),
    ("unreadable", {"claims.md": heading()}, {"RQ-001-wear/CLAIM-LEDGER.md": heading()}),
    ("unreadable", own_schema(**{"$ref": "missing.json"}), own_schema()),
    ("claim-schema", heading(confidence="1.01"), heading(confidence="0")),
    ("claim-schema", heading(status="PROVEN"), heading(status="draft")),
    ("claim-schema", heading(type="HUNCH"), heading(type="causal (locked)")),
    ("claim-schema", promoted(confidence=None), promoted()),
    ("claim-schema", scored(0.3, "E=high"), scored(0.3, "E=0.8")),
    ("claim-schema", own_schema(required=["node"]), own_schema(required=["evidence"])),
    ("keyed-value", keyed("m.json#wear.mean"), keyed("m.json#wear.share")),
    ("keyed-value", keyed("gone.json#wear.share"), keyed("0.4 (m.json#wear.share)")),
    ("keyed-value", keyed("0.5 (m.json#wear.share)"), keyed("42% [m.json#wear.share]")),
    ("seed-schema", seeds(SEED | {"falsifiers": []}), seeds(SEED)),
    ("schema-changed", (own_schema(type="object"), own_schema()), (own_schema(), own_schema())),
    ("schema-changed", (files(), own_schema()), ({}, own_schema())),
    ("schema-changed", (own_schema(), files()), (files(), files())),
    ("schema-changed", (files(), files() | {"domain-config.yaml": "a: 1"}), files()),
    ("duplicate-id", heading() + heading("c1"), heading() + CREATED + ACCEPTED),
    (
        "duplicate-id",
        "| ID | Text | Status | Conf |\n" + "| C-1 | Oil | DRAFT | 0.5 |\n" * 2,
        heading() + "- C-001: ok",
    ),
    (
        "status-conflict",
        TABLE.format("VERIFIED") + heading(),
        TABLE.format("Unverified") + heading(),
    ),
    (
        "status-change",
        CREATED + event("PROMOTED", reviewer2="ENS-1"),
        CREATED + event("PROMOTED") + ACCEPTED + event("PROMOTED"),
    ),
    (
        "status-change",
        CREATED + event("REJECTED") + ACCEPTED,
        CREATED + event("REJECTED") + ACCEPTED + event("REJECTED"),
    ),
    ("status-change", (heading(status="REJECTED"), heading()), (promoted(), heading())),
    ("status-change", (CREATED + event("REJECTED"), CREATED), (CREATED, CREATED + ACCEPTED)),
    ("status-change", (heading(), promoted(status="CONFIRMED")), (heading(), promoted())),
    (
        "status-change",
        (DISPUTED, heading()),
        (DISPUTED, heading(human_override_rationale="Load cannot be had")),
    ),
    ("type-changed", (heading(type="causal"), heading()), (heading(type="causal"), promoted())),
    ("confidence-formula", heading(confidence="0.99"), heading(confidence="0.89")),
    ("confidence-formula", scored(0.29), scored(0.27)),
    ("confidence-formula", scored(0.02, "E=0.04"), scored(0, "E=1, R=1, C=1, K=1, D=0.04")),
    (
        "confidence-formula",
        scored(0.1, FLOORED, type="causal"),
        scored(0.15, FLOORED, type="causal"),
    ),
    (
        "confidence-formula",
        files(scored(0.1, FLOORED, type="descriptive"), state="---\nstage: 2\n---\n"),
        files(scored(0.1, FLOORED, type="descriptive"), state="---\nstage: 3\n---\n"),
    ),
    (
        "confidence-formula",
        files(scored(0.2, FLOORED), state="---\nstage: 4\n---\n"),
        files(scored(0.2, FLOORED), state="---\nstage: 5\n---\n"),
    ),
    (
        "confidence-explosion",
        (heading(), heading(confidence="0.81")),
        (heading(), heading(confidence="0.8")),
    ),
    (
        "confidence-explosion",
        CREATED + event("DRAFT", confidence="0.6") + event("DRAFT", confidence="0.75"),
        CREATED + event("DRAFT", confidence="0.75") + ACCEPTED,
    ),
    (
        "confidence-explosion",
        event("CREATED", cycle="1") + event("DRAFT", confidence="0.8", cycle="3"),
        event("CREATED", cycle="1") + event("DRAFT", confidence="0.8", cycle="4"),
    ),
    ("confounder-status", event("CREATED", confounder_status=None), CREATED + ACCEPTED),
    ("confounder-status", heading(confounder_status="fine"), heading(confounder_status="N/A")),
    (
        "confounder-status",
        heading(harness_verdict="ARTIFACT"),
        heading(harness_verdict="ARTIFACT", status="ARTIFACT"),
    ),
    (
        "promotion-harness",
        promoted(confounder_harness=None),
        promoted(confounder_harness=None, type="descriptive"),
    ),
    (
        "promotion-harness",
        promoted(confounder_harness=effects(0.19)),
        promoted(confounder_harness=effects(0.2)),
    ),
    ("promotion-harness", promoted(confounder_harness=effects("-")), promoted()),
    (
        "promotion-harness",
        promoted(confounder_harness="not applicable", type="causal"),
        promoted(confounder_harness="not applicable"),
    ),
    (
        "promotion-harness",
        CREATED + ACCEPTED + event("PROMOTED", confounder_status="CONDITIONED"),
        CREATED + ACCEPTED + event("PROMOTED", confounder_status="MATCHED"),
    ),
    (
        "promotion-harness",
        files(promoted(), confounder_harness_c_001=NOTE.format(-0.1)),
        files(promoted(confounder_harness=None), confounder_harness_c_001=NOTE.format(0.3)),
    ),
    ("promotion-harness", argued(-0.3), argued(0.3)),
    ("promotion-review", promoted(reviewer2="null"), promoted()),
    (
        "promotion-review",
        reported(promoted(reviewer2="ENS-1"), "PASS", "FAIL"),
        reported(promoted(reviewer2=None), "FAIL", "PASS", decision="ACCEPT"),
    ),
    (
        "promotion-review",
        reported(promoted(reviewer2=None), "WEAK"),
        reported(promoted(reviewer2=None), "WEAK", decision="WEAK_ACCEPT"),
    ),
    (
        "promotion-review",
        reported(promoted(reviewer2=None)),
        reported(promoted(reviewer2="ENS-9"), "FAIL"),
    ),
    (
        "promotion-review",
        files(promoted(reviewer2=None)) | {"reviews/a.md": "claims_reviewed: [C-002]\n"},
        files(promoted(reviewer2=None)) | {"reviews/a.md": "claims_reviewed:\n  - C-001\n"},
    ),
    (
        "circuit-breaker",
        reported(heading(), *["FAIL"] * 3),
        reported(heading(), "FAIL", "PASS", "FAIL", decision="ACCEPT"),
    ),
    ("promotion-review", promoted(reviewer2="pending"), promoted(reviewer2="ENS-1, WEAK_ACCEPT")),
    (
        "promotion-review",
        CREATED + ACCEPTED + REFUSED + event("PROMOTED"),
        CREATED + REFUSED + ACCEPTED + event("PROMOTED"),
    ),
    (
        "promotion-source",
        promoted(evidence="well known, e.g. from use"),
        promoted(evidence="PMID: 1"),
    ),
    ("promotion-source", promoted(confidence="0.1 (E=0.1)"), promoted(confidence="0.1 (E=0.2)")),
    (
        "counter-evidence",
        promoted(confidence="0.60", counter_evidence_search="PENDING"),
        promoted(confidence="0.59", counter_evidence_search=None),
    ),
    (
        "kill-needs-seed",
        files(KILLED, serendipity="```vibe-seed\nseed_id: S-1\nsource_claim_id: C-002\n```"),
        files(KILLED, serendipity="```vibe-seed\nseed_id: S-1\nsource_claim_id: C001\n```"),
    ),
    ("kill-needs-seed", KILLED, CREATED + event("KILLED", kill_reason="LOGICALLY_FALSE")),
    ("kill-needs-seed", CREATED + event("KILLED"), heading(status="ARTIFACT")),
    ("circuit-breaker", CREATED + REFUSED * 3, CREATED + REFUSED * 2),
    (
        "circuit-breaker",
        CREATED + REFUSED * 4,
        CREATED + REFUSED * 2 + event("DRAFT", evidence="load.csv") + REFUSED * 2,
    ),
    (
        "circuit-breaker",
        files(CREATED + REFUSED * 2) | {"domain-config.yaml": "circuit_breaker_rounds: 2"},
        CREATED + REFUSED * 3 + event("DISPUTED"),
    ),
    ("disputed", heading(status="DISPUTED"), DISPUTED),
    ("disputed", promoted("C-001 [DISPUTED]"), promoted()),
    (
        "disputed",
        (DISPUTED, DISPUTED.replace("less", "more")),
        (DISPUTED, heading(status="REJECTED")),
    ),
    ("review-backlog", backlog(5), backlog(4) + heading("C-5", reviewer2="ENS-1")),
    ("dependency-missing", heading(depends_on="C-002"), heading(depends_on="C-2") + heading("C-2")),
    ("dependency-missing", heading(depends_on="C-001"), heading(depends_on="none")),
    (
        "dependency-killed",
        heading(status="REJECTED") + heading("C-2", depends_on="C-1"),
        heading(status="REJECTED") + heading("C-2", depends_on="C-1", status="CHALLENGED"),
    ),
    (
        "dependency-killed",
        DISPUTED + promoted("C-2", depends_on="C-1"),
        DISPUTED + heading("C-2", depends_on="C-1"),
    ),
    ("assumption-missing", ASSUMING, files(ASSUMING, assumption_register=register("ACTIVE"))),
    (
        "assumption-failed",
        files(ASSUMING, assumption_register=register("TESTED-FAIL (see run 4)")),
        files(ASSUMING, assumption_register=register("TESTED-OK")),
    ),
    (
        "assumption-failed",
        files(ASSUMING, assumption_register="| A-001 | Even load | **tested_fail** |"),
        files(ASSUMING, assumption_register="| A-001 | Failed links are few | ACTIVE |"),
    ),
    ("claim-deleted", (backlog(2), backlog(1)), (backlog(2), heading("C-2") + heading())),
    ("claim-deleted", (heading(), {"STATE.md": ""}), (heading() * 2, heading())),
    ("claim-deleted", (CREATED + REFUSED, CREATED), (CREATED + event("PROMOTED"), CREATED)),
    (
        "progress-lost",
        (files(progress=LOG), files(progress=LOG.replace("Cycle 1", "Cycle 2"))),
        (files(progress=LOG), files(progress=LOG.replace("### Cycle 1", ENTRY + "### Cycle 1"))),
    ),
    (
        "progress-lost",
        (files(progress=LOG), files(progress=LOG.replace("weighed all forty chains", "rested"))),
        (files(progress=LOG), files(progress=LOG.replace("all forty", "all\r\n  forty"))),
    ),
    (
        "progress-lost",
        (files(progress=LOG + ENTRY), files(progress=LOG)),
        (
            files(progress=LOG + ENTRY),
            files(progress=LOG.replace("ghed", "gged"), progress_old=ENTRY),
        ),
    ),
    ("state-length", files(state="x\n" * 101), files(state="x\n" * 100 + "\n")),
]


def found_in(folder, given):
    earlier, now = given if isinstance(given, tuple) else (None, given)
    return findings_of(folder, now, earlier)


@pytest.mark.parametrize(("rule", "failing", "passing"), CASES, ids=[case[0] for case in CASES])
def test_a_rule_finds_its_fault_and_nothing_else(tmp_path, rule, failing, passing):
    found = found_in(tmp_path / "failing", failing)
    assert {finding.rule for finding in found} == {rule}
    assert all(finding.fix and finding.new for finding in found)
    assert found_in(tmp_path / "passing", passing) == []


def test_every_rule_has_a_test_and_a_row_in_the_manual():
    # These need git, and are tested with the command and the hooks.
    others = {"ignored-files", "promotion-proof", "promotion-stale"}
    others |= {"review-changed", "question-changed", "hypothesis-missing", "write-up-claim"}
    others |= {rule.id for rule in RULES.values() if not rule.at_commit}
    assert {case[0] for case in CASES} | others == set(RULES)
    page = (PROJECT / "docs" / "rules.md").read_text(encoding="utf-8")
    assert re.findall(r"^\| `(.+?)` \|", page, re.MULTILINE) == list(RULES)


def test_only_a_sure_need_of_the_harness_is_an_error(tmp_path):
    ledger = promoted(confounder_harness=None)
    ledger += promoted("C-2", confounder_harness=None, text="The maker lists four sizes")
    assert [found.severity for found in findings_of(tmp_path, ledger)] == ["error", "warning"]


def test_old_findings_stay_old_while_lines_shift_and_counts_grow(tmp_path):
    old = promoted(reviewer2=None) + "## C-xxx\n\n" + heading("C-2") * 2
    earlier = files(old, state="x\n" * 150)
    now = files(promoted("C-3", reviewer2=None) + old + "## C-xxx\n", state="x\n" * 160)
    found = findings_of(tmp_path, now, earlier)
    assert len(found) == 6
    assert [(f.rule, f.claim) for f in found if f.new] == [
        ("promotion-review", "C-003"),
        ("unreadable", None),
    ]


def test_an_old_fault_is_new_again_when_the_claim_climbs(tmp_path):
    now = promoted(reviewer2=None, status="CONFIRMED")
    (found,) = findings_of(tmp_path, now, promoted(reviewer2=None))
    assert found.new


def test_over_several_commits_only_impossible_changes_count(tmp_path):
    now = promoted(status="CONFIRMED") + heading("C-2")
    found = findings_of(tmp_path, now, heading() + heading("C-2", status="REJECTED"), False)
    assert [(f.rule, f.claim) for f in found] == [("status-change", "C-002")]
