"""Two co-authors' branches come together with one command, and with their reviews and pins."""

import random

import pytest

from tests.research.commands import LEDGER, TOP, Lab
from tests.research.ledgers import event, heading
from vibe_hooks.research.ledger.reader import read_ledger
from vibe_hooks.research.merging.text import SameLinesError, merged_text

LOG = f"{TOP}/RQ-001-q/07-audit/decision-log.md"
PROGRESS = f"{TOP}/PROGRESS.md"
DECISION = """## DEC-20260101-001
**Decision:** Count the {} ones.
**Justification:** They matter.
**Alternatives considered:** All; none
**Trade-offs:** Time.
**Reversibility:** HIGH
**Claims affected:** C-002
"""


@pytest.fixture
def lab(repo, capsys, monkeypatch):
    """On each of the branches main and theirs, C-002 is another promoted claim."""
    monkeypatch.chdir(repo.path)
    lab = Lab(repo, capsys)
    lab.ok("research init Q --slug q", "claims add 'Seeds exist' --confidence .3")
    repo.commit({f"{TOP}/RQ-001-q/RQ.md": "## Hypothesis\nThey differ.\n"})
    repo.git("branch", "-M", "main")
    repo.git("switch", "-qc", "theirs")
    contribute(lab, "blue")
    repo.git("switch", "-q", "main")
    contribute(lab, "red")
    return lab


def contribute(lab, colour):
    progress = lab.read(PROGRESS).replace(
        "### Cycle 0", f"### Cycle 1\n- C-002: {colour}\n\n### Cycle 0"
    )
    files = {f"{colour}.csv": f"n\n{colour}\n", f"{colour}.md": "See C-002, and vertebra C2.\n"}
    lab.repo.write(files | {LOG: DECISION.format(colour), PROGRESS: progress})
    lab.ok(f"claims add 'Some are {colour}' --type descriptive --evidence {colour}.csv")
    lab.verify("C-002")
    lab.repo.commit()


def texts(lab):
    return {claim["id"]: claim["text"] for claim in lab.json("claims list")["claims"]}


@pytest.mark.parametrize(
    ("branch", "join", "finish"),
    [
        ("main", "merge theirs", "commit --no-edit"),
        ("theirs", "merge main", "commit --no-edit"),
        ("theirs", "rebase main", "-c core.editor=true rebase --continue"),
        ("main", "cherry-pick theirs", "-c core.editor=true cherry-pick --continue"),
    ],
)
def test_the_claim_that_is_not_on_main_gets_a_new_id_and_keeps_its_pins(lab, branch, join, finish):
    repo = lab.repo
    bases = repo.head("main"), repo.head("theirs")
    repo.git("switch", "-q", branch)
    assert repo.run("git", *join.split(), check=False).returncode == 1
    assert "claims merge" in lab.vibe("claims check")[1]
    assert "C-002 is now C-003" in lab.ok("claims merge")
    repo.git(*finish.split())
    assert repo.status() == ""
    assert texts(lab) == {"C-001": "Seeds exist", "C-002": "Some are red", "C-003": "Some are blue"}
    assert (lab.read("red.md")[:9], lab.read("blue.md")) == (
        "See C-002",
        "See C-003, and vertebra C2.\n",
    )
    assert "- C-002: red\n- C-003: blue" in lab.read(PROGRESS)
    assert "## DEC-20260101-002\n**Decision:** Count the blue" in lab.read(LOG)
    assert [lab.stops(base) for base in bases] == [set(), set()]
    assert lab.json("gates D1")["gates"][0]["status"] == "pass"
    repo.commit({"blue.csv": "n\nother\n"})
    (stale,) = lab.json("claims check")["findings"]
    assert (stale["claim"], stale["rule"]) == ("C-003", "promotion-stale")


def test_a_branch_that_goes_on_under_the_old_id_merges_again(lab):
    repo = lab.repo
    repo.run("git", "merge", "theirs", check=False)
    lab.ok("claims merge")
    repo.git("commit", "--no-edit")
    repo.git("switch", "-q", "theirs")
    lab.review("C-002", "fail", by="Cy")
    lab.ok("claims set C-002 CHALLENGED", "claims add 'Some are green' --confidence .2")
    repo.commit()
    repo.git("switch", "-q", "main")
    repo.run("git", "merge", "theirs", check=False)
    lab.ok("claims merge")
    repo.git("commit", "--no-edit")
    claims = [(claim["text"], claim["status"]) for claim in lab.json("claims list")["claims"]]
    assert claims[1:] == [
        ("Some are red", "VERIFIED"),
        ("Some are blue", "CHALLENGED"),
        ("Some are green", "UNVERIFIED"),
    ]
    assert lab.stops() == set()


def test_without_a_merge_nothing_is_written(lab):
    assert lab.vibe("claims merge")[0] == 2
    assert lab.repo.status() == ""


FORMS = {
    "heading": ("", lambda name, status: heading(name, text=name, status=status)),
    "line": ("", lambda name, status: f'- {name}: "{name}"\n  status: {status}\n  type: DATA\n'),
    "table": (
        "| Claim ID | Text | Status |\n|-|-|-|\n",
        lambda name, status: f"| {name} | {name} | {status} |\n",
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_claims_that_look_alike_are_never_mixed(form):
    top, written = FORMS[form]
    chance = random.Random(0)
    for _ in range(100):
        base = {f"C-00{number}": "DRAFT" for number in range(1, chance.randint(2, 4))}
        changed = {name: chance.randrange(3) for name in base}  # by the first, the second or none
        sides = []
        for side in (0, 1):
            claims = base | {name: "VERIFIED" for name in base if changed[name] == side}
            added = (f"C-{side + 1}0{number}" for number in range(chance.randrange(3)))
            sides.append(claims | {name: chance.choice(["DRAFT", "VERIFIED"]) for name in added})
        versions = [top + "".join(map(written, each, each.values())) for each in (base, *sides)]
        merged = read_ledger(merged_text(*versions, is_ledger=True))
        expected = sides[0] | {n: s for n, s in sides[1].items() if s != base.get(n)}
        assert {claim.id: claim.status for claim in merged.claims} == expected, versions
        assert (len(merged.claims), merged.findings) == (len(expected), [])


def test_events_of_both_sides_are_kept_and_two_edits_of_one_field_conflict():
    base = event("CREATED")
    merged = merged_text(
        base, base + event("CREATED", "C-002"), base + event("KILLED"), is_ledger=True
    )
    assert [claim.status for claim in read_ledger(merged).claims] == ["KILLED", "CREATED"]
    with pytest.raises(SameLinesError):
        merged_text(heading(), heading(status="KILLED"), heading(status="VERIFIED"), is_ledger=True)


def test_a_merge_that_was_settled_by_keeping_both_sides_can_still_be_renumbered(lab):
    repo = lab.repo
    ours = lab.read(LEDGER)
    theirs = repo.run("git", "show", f"theirs:{LEDGER}").stdout
    repo.git("merge", "-q", "-X", "ours", "--no-commit", "theirs")
    repo.commit({LEDGER: ours + "\n" + theirs[theirs.index("## C-002") :]})
    assert "claims merge" in lab.vibe("claims check")[1]
    lab.ok("claims merge")
    repo.commit()
    assert list(texts(lab)) == ["C-001", "C-002", "C-003"]
    assert lab.stops("theirs") == set()
