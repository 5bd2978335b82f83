import os
import random

import pytest

from tests.research.ledgers import event, findings_of, heading, promoted
from vibe_hooks.research.ledger.reader import read_ledger


def summary(text):
    return [(claim.id, claim.status, claim.confidence) for claim in read_ledger(text).claims]


ONE = [("C-001", "VERIFIED", 0.7)]
SPELLINGS = [
    "## C-001\n- **Status:** VERIFIED\n- **Confidence:** 0.7",
    "### c1: A title\n\n* __Status__: verified\n* Confidence: .70",
    "## Claim C\u2011001 \u2014 A title\n**Status**: **Verified** (by R2)\n**Confidence**: 70%",
    "## 1. [C_001]\n1. Status: \u2705 VERIFIED\n2. Confidence: 0,7",
    "## **C-001** [VERIFIED] A title\n- Confidence: MEDIUM (0.7)",
    "## C-001\n- **Status:** ~~UNVERIFIED~~ VERIFIED\n- **Confidence:** 0.4 \u2192 0.7",
    "## C-001\n**Status:** VERIFIED | **Confidence:** 0.7",
    "## C-001\n- **ID:** C-001\n- Text: x\n   - Status: VERIFIED\n   - Confidence: 0.7",
    "## C-001\n- Harness:\n  - Status: PENDING\n- Status: VERIFIED <!-- DRAFT -->\n- Conf: 0.7",
    "## C-001\n### Evidence\n- a.csv\n### Rating\n- Status: VERIFIED\n- Confidence: 0.7",
    "## C-001\n- Related:\n  - C-001: see above\n- Status: VERIFIED\n- Confidence: 0.7",
    "## C-001\n| Field | Value |\n|---|---|\n| Status | VERIFIED |\n| Confidence | 0.7 |",
    "## C-001\n- Status: VERIFIED\n- Confidence:\n  - E: 0.9\n  - computed_score: 0.7",
    "## A title\n- **ID:** C-001\n- **Status:** VERIFIED\n- **Confidence:** 0.7",
    "> ## C-001\n> - Status: VERIFIED\n> - Confidence: 0.7",
    "<h2>C-001</h2>\n\n- Status: VERIFIED\n- Confidence: 0.7",
    "C-001\n-----\n\n- Status: VERIFIED\n- Confidence: 0.7",
    "---\ntotal: 1\n---\nC001\nevent_type: verified\nconfidence = 0.7",
    '- **C-001**: "Status: none (yet)" (Status: VERIFIED, E=0.9, Confidence: 0.7)',
    "- C-001 - A title\n  status: VERIFIED\n  confidence: 0.7\n\nC-001 was hard to show.",
    "```vibe-claim\nid: C-001\nevent_type: R2_REVIEWED\nnew_status: VERIFIED\nconfidence: .7\n```",
    "~~~ Claim\n# a note\nevent: 'verified' # why\nclaim_id: \"c-1\"\nconfidence: 0.7\n~~~",
    "```vibe_claim\n- id: C-001\n  event: CREATED\n- id: C-001\n  event: VERIFIED\n  conf: .7\n```",
    "```claim\nid: C-1\nevent: VERIFIED\nnarrative: |\n  status: x\n---\nid: C-1\nconf: 0.7\n```",
    "| Confidence | ID | Status |\n|--|--|--|\n\n| 0.7 | `C-001` | *Verified* |\n| | | |",
    "Claim | Status | Confidence\n--- | :-: | ---\n[C-001](#c-001) | VERIFIED | 0.7",
    "| # | Status | Confidence |\n| C-001 | VERIFIED | 0.7 |",
]


@pytest.mark.parametrize("text", SPELLINGS)
def test_each_spelling_gives_the_same_claim(text):
    assert summary(text) == ONE
    assert read_ledger(text).findings == []


def test_the_forms_mix_and_keep_their_lines():
    text = (
        heading("C-002")
        + event("CREATED", "CLAIM-2")
        + '- CLM-3: "Rust spreads" (Type: DATA, Confidence: 0.2)\n\n'
        + "| Claim | Statement | Status |\n|-|-|-|\n| H-4 | a \\| b | Out of scope |\n\n"
        + event("KILLED", "C-002")
    )
    claims = read_ledger(text).claims
    assert [(c.id, c.status, c.confidence, c.line) for c in claims] == [
        ("C-002", "KILLED", 0.5, 1),
        ("CLAIM-2", "CREATED", 0.4, 9),
        ("CLM-003", None, 0.2, 16),
        ("H-4", "OUT OF SCOPE", None, 20),
    ]
    assert [claim.text for claim in claims[2:]] == ["Rust spreads", "a | b"]


def test_lists_of_ids_leave_out_their_remarks():
    text = heading(
        depends_on="\n  - C-2: counted\n  - C003 (unlike C-009)", assumptions="a-1, A002"
    )
    (claim,) = read_ledger(text).claims
    assert (claim.depends_on, claim.assumptions) == (["C-002", "C-003"], ["A-001", "A-002"])


@pytest.mark.parametrize("value", ["0.XX", "HIGH", "0.6-0.7", "0.5 or 0.6", "3/5", "nan", "1e999"])
def test_what_is_no_number_is_never_read_as_one(value):
    assert summary(heading(confidence=value))[0][2] is None


@pytest.mark.parametrize("value", ["UNVERIFIED | VERIFIED", "VERIFIED/REJECTED", "DRAFT or KILLED"])
def test_a_choice_of_statuses_is_none(value):
    assert summary(heading(status=value))[0][1] is None


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("## C-xxx\n- Text: x", 1),
        ("# Ledger\n\n## Oil helps\n- Status: VERIFIED\n- Confidence: 0.9", 3),
        ("## C-001\n- Status: DRAFT\n\n### Another\n- Status: VERIFIED", 5),
        ("text\n```vibe-claim\nid: C-001\nevent_type: PROMOTED", 2),
        ("```vibe-claim\nevent_type: PROMOTED\n```", 1),
        ("```vibe-claim\n```", 1),
        ("```vibe-claim\nid: C-001\n\nevent_type PROMOTED\n```", 4),
        ("```yaml\nid: C-001\nstatus: PROMOTED\n```", 2),
        ("```python\nprint()\n\n## C-001", 1),
        ("<!-- note\n## C-001\n- Status: VERIFIED", 1),
        ("C-001 is now PROMOTED", 1),
        ("C-001,Oil helps,VERIFIED,0.7", 1),
        ("| C-001 | Oil helps | VERIFIED |", 1),
        ("| Claim | Status |\n|-|-|\n| Oil helps | VERIFIED |\n| Rust | DRAFT |", 1),
        ("| ID | Status |\n|-|-|\n| C-001 | DRAFT |\n| ? | VERIFIED |", 4),
        ("| ID | Text | Status |\n|-|-|-|\n| C-001 | a | b | VERIFIED |", 3),
        ("| Claim | Evidence |\n|-|-|\n| C-001 | a.csv |", 3),
        ("## C-001\n- Text: " + "x" * 200_000, 2),
    ],
    ids=lambda value: str(value)[:30],
)
def test_what_looks_like_a_claim_is_never_skipped_in_silence(text, line):
    assert [(found.rule, found.line) for found in read_ledger(text).findings] == [
        ("unreadable", line)
    ]


def test_claims_after_an_unclosed_block_are_still_read():
    text = "```vibe-claim\nid: C-009\n\n" + event("CREATED") + heading("C-002")
    assert [name for name, _, _ in summary(text)] == ["C-001", "C-002"]


@pytest.mark.parametrize(
    "text",
    [
        "<!--\n## C-900\n- Status: VERIFIED\n-->\nWrite `<!--` to open a comment.",
        "Status: active\n\n- **VERIFIED**: checked by a review\n- Status: DRAFT \u2192 VERIFIED",
        "```markdown\n## C-NNN\n- Status: UNVERIFIED\n```",
        "```vibe-review\nreview_id: R-1\nclaims_reviewed:\n- C-001\nstatus: PENDING\n```",
        "| ID | Text | Status |\n|-|-|-|\n| A-001 | No drift | ACTIVE |",
        "| Claim ID | Text | Status |\n|-|-|-|\n| - | - | - |",
        "## C4 plants\n\nC3: the other pathway.\n\n## C-section rates\n\nC-reactive protein.",
    ],
)
def test_what_is_no_claim_is_left_alone(text):
    ledger = read_ledger(text)
    assert (ledger.claims, ledger.findings) == ([], [])


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_ledger_as_windows_saves_it_gives_the_same_findings(tmp_path, codec):
    text = promoted(text="Caf\xe9 chains wear less", reviewer2=None) + event("CREATED", "C-002")
    saved = {"claim_ledger.MD": text.replace("\n", "\r\n").encode(codec)}
    expected = [(f.rule, f.line, f.claim) for f in findings_of(tmp_path / "a", text)]
    assert [(f.rule, f.line, f.claim) for f in findings_of(tmp_path, saved)] == expected != []


def test_fuzz_ledgers_never_raise(tmp_path):
    chance = random.Random(3)
    pool = [line for text in (*SPELLINGS, promoted(), event("KILLED")) for line in text.split("\n")]
    pool += ["<!--", "-->", "```", "|", "\t", "- Raw: 1e99", "Depends on: C-001", "cycle: 3"]
    pool += ["Assumptions: A-001", "## A-001", "claims_reviewed: C-001", "round: 3"]
    for number in range(150 * int(os.environ.get("FUZZ_FACTOR", 1))):
        lines = chance.choices(pool, k=chance.randint(1, 25))
        for _ in range(chance.randint(0, 6)):
            at = chance.randrange(len(lines))
            cut = chance.randint(0, len(lines[at]))
            lines[at] = (
                lines[at][:cut]
                + chance.choice(["", *"|*`:([\"'\\\u2192\u0663\u0130"])
                + lines[at][cut + 1 :]
            )
        text = "\n".join(lines)
        others = dict.fromkeys(("ASSUMPTION-REGISTER.md", "PROGRESS.md", "reviews/a.md"), text)
        for found in findings_of(
            tmp_path, {"CLAIM-LEDGER.md": text, **others}, promoted() if number % 2 else text[::-1]
        ):
            assert found.fix
            assert found.rule == "claim-deleted" or 1 <= found.line <= len(lines)
