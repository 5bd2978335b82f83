import contextlib
import os
import random

import pytest

from tests.research.ledger.test_reader import SPELLINGS
from tests.research.ledgers import event, heading
from vibe_hooks.errors import InputError
from vibe_hooks.research.ledger.amend import next_id, read_back
from vibe_hooks.research.ledger.edit import Draft

TABLE = "| ID | Text | Status |\n|-|-|-|\n| C-001 | Old | **DRAFT** |\n"


def with_fields(content, **fields):
    draft = Draft(content, "ledger.md")
    edited = draft.set(draft.ledger.claims[0], fields)
    read_back(draft, edited, "C-001", fields)
    return edited


def with_claim(content, **fields):
    draft = Draft(content, "ledger.md")
    edited = draft.add(next_id(draft.ledger), fields, "2026-03-02")
    read_back(draft, edited, next_id(draft.ledger), fields)
    return edited


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_an_edit_keeps_every_other_byte(codec, newline):
    def saved(**fields):
        text = heading(text="Caf\xe9\xa0 ", **fields) + heading("C-002").rstrip()
        return ("# Ledger \t\r\n" + text.replace("\n", newline)).encode(codec)

    assert with_fields(saved(), status="DRAFT", node="n-1") == saved(status="DRAFT", node="n-1")
    added = with_claim(saved(), text="New")
    assert added.startswith(saved())
    assert added.decode(codec).endswith(f"{newline}- **Updated:** 2026-03-02{newline}")


@pytest.mark.parametrize(
    ("before", "fields", "after"),
    [
        (
            TABLE,
            {"status": "KILLED", "text": "a|b"},
            TABLE.replace("DRAFT", "KILLED").replace("Old", "a\\|b"),
        ),
        (TABLE, {"node": "n-1"}, TABLE + "\n## C-001\n- **Node:** n-1\n"),
        (
            TABLE + heading(),
            {"status": "KILLED"},
            TABLE.replace("DRAFT", "KILLED") + heading(status="KILLED"),
        ),
        (heading(confidence="0.5 (E=1)"), {"confidence": "0.6"}, heading(confidence="0.6 (E=1)")),
        (heading(text="Two\n  lines"), {"text": "One"}, heading(text="One")),
        (
            "## C-001\n* Status:\n",
            {"status": "DRAFT", "node": "n"},
            "## C-001\n* Status: DRAFT\n* node: n\n",
        ),
        (
            '- C-001: "Old" (Type: DATA, Confidence: 0.5)',
            {"text": 'A "b"', "confidence": "0.6", "status": "DRAFT"},
            '- C-001: "A \\"b\\"" (Type: DATA, Confidence: 0.6)\n  status: DRAFT',
        ),
        (
            event("CREATED"),
            {"status": "KILLED", "narrative": "Why: # 1"},
            event("CREATED")
            + event("KILLED", confounder_status="ROBUST", narrative='"Why: # 1"')[:-1],
        ),
    ],
)
def test_set_writes_the_form_that_the_claim_has(before, fields, after):
    assert with_fields(before.encode(), **fields).decode() == after


@pytest.mark.parametrize(
    ("before", "added"),
    [
        (TABLE, "| C-002 | New | UNVERIFIED |\n"),
        ('- C-009: "Old" (Type: DATA)\n', '\n- C-010: "New"\n  status: UNVERIFIED\n'),
        (
            "CLAIM-7\nevent: CREATED\n",
            "\nid: CLAIM-8\nevent_type: CREATED\nconfounder_status: PENDING\nnarrative: New\n",
        ),
        (
            event("CREATED"),
            event(
                "CREATED", "C-002", confidence=None, confounder_status="PENDING", narrative="New"
            )[:-1],
        ),
    ],
)
def test_add_writes_the_form_that_the_file_has(before, added):
    assert with_claim(before.encode(), text="New").decode() == before + added


@pytest.mark.parametrize("text", SPELLINGS)
def test_every_spelling_can_be_edited(text):
    edited = with_fields(text.encode(), status="KILLED", confidence="0.25", kill_reason="PREMATURE")
    assert b"C-002" in with_claim(edited, text="New", confidence="0.3")


def test_a_character_that_the_encoding_lacks_is_refused():
    with pytest.raises(InputError, match="as UTF-8"):
        with_fields(heading(text="Caf\xe9").encode("cp1252"), text="\u0394V")


def test_fuzz_edits_read_back_or_are_refused():
    chance = random.Random(5)
    pool = [line for text in SPELLINGS for line in text.split("\n")]
    done = 0
    for _ in range(300 * int(os.environ.get("FUZZ_FACTOR", 1))):
        content = "\n".join(["## C-001", *chance.choices(pool, k=chance.randint(0, 8))]).encode()
        value = "".join(chance.choices("ab :#|*\"'\\(", k=5)).strip() + "x"
        with contextlib.suppress(InputError):
            with_claim(with_fields(content, status="DRAFT", text=value), text=value)
            done += 1
    assert done > 100
