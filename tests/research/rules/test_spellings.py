"""Ledgers as assistants write them: with summaries, logs, remarks and signs."""

import pytest

from tests.research.ledgers import event, findings_of, heading, promoted
from vibe_hooks.research.ledger.edit import Draft
from vibe_hooks.research.ledger.reader import read_ledger

HEADER = "| Claim ID | Text | Status | Confidence |\n|-|-|-|-|\n"
LOG = "| Date | Claim | Status |\n|-|-|-|\n| 1 May | C-001 | DRAFT |\n| 2 May | C-001 | {} |\n\n"
HARNESS = "| Claim | Raw | Conditioned | Matched | Status |\n|-|-|-|-|-|\n"
HARNESS += "| C-001 | +0.25 | +0.18 | {} | ROBUST |\n\n"
SUMMARY = "| ID | Status |\n|-|-|\n| C-001 | {} |\n\n"
KILLED = event("CREATED") + event("KILLED", kill_reason="LOGICALLY_FALSE")


@pytest.mark.parametrize(
    "ledger",
    [
        "| Status | Count | Claims |\n|-|-|-|\n| VERIFIED | 1 | C-001 |\n\n" + promoted(),
        "| Status | Claims |\n|-|-|\n| VERIFIED | 1 |\n| KILLED | none |\n\n" + promoted(),
        HEADER + "| (none yet) | | | |\n",
        HEADER + "| C-001 | Oil helps | DRAFT | 0.4 |\n| **Total** | 1 | | |\n",
        LOG.format("VERIFIED") + promoted(),
        HARNESS.format("+0.15") + promoted(confounder_harness=None),
        SUMMARY.format("KILLED") + KILLED,
        SUMMARY.format("REJECTED") + KILLED,
        promoted(confounder_harness="raw=0.4, conditioned=0.3, matched=0.3; verdict: ROBUST"),
        promoted(confounder_harness="ROBUST (raw, conditioned and matched agree)"),
        promoted(confounder_harness="\n  - Raw: 0.4\n  - Conditioned: 0.3\n  - Matched: 0.3"),
        promoted(confounder_harness="All three levels agree \u2014 ROBUST"),
        promoted(counter_evidence_search="searched PubMed, none found"),
        heading(type="correlational"),
        heading(status="KILLED (LOGICALLY_FALSE)"),
        promoted(reviewer2="ENS-1 (WEAK_ACCEPT; failed to falsify)"),
        promoted(reviewer2="ENS-1 (REJECT), ENS-2 (ACCEPT)"),
        promoted(reviewer2="ACCEPT (after a first REJECT)"),
        promoted(reviewer2="\u2705"),
        promoted(evidence=None, text="Oiled chains wear less (wear.csv)"),
        heading(confidence="0.6 x 0.8 x (0.6 x 0.6 x 0.6)^(1/3) = 0.29 (E=.6 R=.6 C=.6 K=.6 D=.8)"),
    ],
)
def test_a_sound_ledger_is_quiet(tmp_path, ledger):
    assert findings_of(tmp_path, ledger) == []


@pytest.mark.parametrize(
    ("rule", "ledger"),
    [
        ("unreadable", HEADER + "| | Oil helps | VERIFIED | 0.9 |\n"),
        ("unreadable", "| Claim | Status |\n|-|-|\n| Oil helps | VERIFIED |\n"),
        ("unreadable", "<<<<<<< HEAD\n" + heading() + "=======\n>>>>>>> side\n"),
        ("status-conflict", LOG.format("KILLED") + promoted()),
        ("status-change", SUMMARY.format("KILLED") + event("CREATED")),
        ("promotion-harness", HARNESS.format("-0.15") + promoted(confounder_harness=None)),
        (
            "promotion-harness",
            promoted(confounder_harness="ROBUST (raw +0.25, conditioned +0.18, matched -0.15)"),
        ),
        ("kill-needs-seed", heading(status="REJECTED (INSUFFICIENT_EVIDENCE)")),
        ("confidence-formula", heading(confidence_components="E=1, R=1, C=1, K=1, D=1")),
        ("confidence-formula", heading(confidence="0.5\n  - Evidence (E): 0.01")),
        ("promotion-source", promoted(evidence=None, text="Node.js starts faster")),
        *(
            ("promotion-review", promoted(reviewer2=said))
            for said in (
                *("skipped", "to be done", "TBD (next batch)", "\u2014 (queued)", "\u23f3"),
                *("\u274c", "ENS-1: not accepted", "ENS-1 ACCEPT, ENS-2 REJECT"),
            )
        ),
    ],
)
def test_a_fault_is_found_however_it_is_spelled(tmp_path, rule, ledger):
    assert {finding.rule for finding in findings_of(tmp_path, ledger)} == {rule}


@pytest.mark.parametrize("status", ["NOISE", "FILE", "QUEUE", "INTERRUPT", "Not yet"])
def test_a_seed_may_give_the_response_to_its_score_as_its_status(tmp_path, status):
    files = {
        "CLAIM-LEDGER.md": heading(status="REJECTED", kill_reason="PREMATURE"),
        "SERENDIPITY.md": f"## S-001\n- **Source claim:** C-001\n- **Status:** {status}\n",
    }
    assert findings_of(tmp_path, files) == []


@pytest.mark.parametrize(
    ("old", "new", "rules"), [("cycles:** 1", "cycles:** 2", []), ("not ", "", ["progress-lost"])]
)
def test_a_total_may_change_in_the_log_but_a_result_may_not(tmp_path, old, new, rules):
    log = "# Progress\n- **Total cycles:** 1\n\n## Cycle 1\n"
    log += "- **Result:** the effect was not significant in the matched sample of the cohort\n"
    found = findings_of(tmp_path, {"PROGRESS.md": log.replace(old, new)}, {"PROGRESS.md": log})
    assert [finding.rule for finding in found] == rules


def test_a_second_status_names_its_claim_and_line():
    (finding,) = read_ledger(heading() + "- **Status:** VERIFIED\n").findings
    assert (finding.claim, finding.line) == ("C-001", 8)


def test_fields_may_follow_a_line_as_sentences():
    (claim,) = read_ledger("- C-001: Oil helps. Status: VERIFIED. Confidence: 0.9").claims
    assert (claim.text, claim.status, claim.confidence) == ("Oil helps.", "VERIFIED", 0.9)


def test_an_edit_leaves_a_log_as_it_was():
    text = LOG.format("UNVERIFIED") + heading()
    draft = Draft(text.encode(), "CLAIM-LEDGER.md")
    edited = draft.set(draft.ledger.claims[0], {"status": "REJECTED"}).decode()
    assert edited == LOG.format("UNVERIFIED") + heading(status="REJECTED")


@pytest.mark.parametrize(("mark", "limit"), [("\n", "500,000 lines"), ("|", "table cells")])
def test_a_ledger_past_a_limit_is_one_finding(mark, limit):
    (finding,) = read_ledger(heading() + mark * 2_000_000).findings
    assert limit in finding.message
