"""Ways to fool oneself after a review, each beside honest work that must still be pushed."""

import json
import shlex

import pytest

from tests.research.gates.study import DECISION, TOP
from vibe_hooks.cli.main import run

RQ = f"{TOP}/RQ-001-proofing"
LEDGER, QUESTION, DATA = f"{TOP}/CLAIM-LEDGER.md", f"{RQ}/RQ.md", f"{RQ}/03-data/loaves.csv"
REPORT = f"{RQ}/05-reviewer2/2026-03-10-ensemble-major-001.md"
METRICS, MANIFEST = "results/metrics.json", "results/manifest.json"
DECISIONS = f"{RQ}/07-audit/decision-log.md"
FIGURES = "raw=1.2 conditioned=1.0 matched=0.9 harness=ROBUST"
JUDGMENTS = '--components E=1,R=.8,C=.8,K=.8,D=1 --searched "arXiv: cold" --tested "Hold out: 1.1"'
CLAIM = """
## {}
- **Text:** {}
- **Type:** causal
- **Evidence:** results/metrics.json, doi:10.5555/dough.3, arXiv:2101.00001
- **Confidence:** 0.5
- **Status:** UNVERIFIED
"""
STUDY = {
    LEDGER: CLAIM.format("C-001", "Cold raises loaves") + CLAIM.format("C-002", "Salt does"),
    QUESTION: "## Hypothesis\nCold raises loaves.\n## Predictions\n[What]\n"
    "## Kill Conditions\n- [ ] No gain\n",
    DATA: "id,height\n1,9.5\n2,10.5\n",
    METRICS: json.dumps({"n": 60, "cold": {"raw": 1.204, "conditioned": 1.0, "matched": 0.9}}),
    MANIFEST: json.dumps({"inputs": {DATA: "sha256:" + "0" * 64}}),
}


def report(number=1, claim="C-001", status="PASS", decision="ACCEPT"):
    listing = f"claim_ledger:\n- claim_id: {claim}\n  status: {status}\n"
    return f"ensemble_id: ENS-20260310-00{number}\n{listing}decision: {decision}\n"


class Study:
    """A step is a command, `{path: content}`, or `(path, old, new)`. Commands run in process."""

    def __init__(self, repo, capsys):
        self.repo, self.capsys = repo, capsys

    def vibe(self, command):
        status = run(shlex.split(command))
        return status, "".join(self.capsys.readouterr())

    def take(self, *steps):
        for step in steps:
            if isinstance(step, str):
                status, said = self.vibe(step)
                assert status == 0, said
            elif isinstance(step, dict):
                self.repo.write(step)
            else:
                path, old, new = step
                assert old in self.read(path)
                self.repo.write({path: self.read(path).replace(old, new)})
        self.repo.commit()

    def read(self, path):
        return (self.repo.path / path).read_text()

    def stops(self, base="HEAD~"):
        """The errors for which a push of the last commit is stopped."""
        found = json.loads(self.vibe(f"claims check --base {base} --format json")[1])["findings"]
        errors = {each["rule"]: each["message"] for each in found if each["severity"] == "error"}
        assert self.vibe(f"gates --base {base}")[0] == bool(errors)
        return errors

    def gate(self, name):
        return json.loads(self.vibe(f"gates {name} --format json")[1])["gates"][0]["status"]


@pytest.fixture
def study(repo, capsys, monkeypatch):
    monkeypatch.chdir(repo.path)
    repo.commit(STUDY)
    return Study(repo, capsys)


BY_HAND = [{REPORT: report()}, f"claims set C-001 VERIFIED reviewer2=ENS-20260310-001 {FIGURES}"]
BY_COMMAND = [
    f"claims set C-001 {FIGURES}",
    "research review verdict C-001 pass --by Ann --reason 'It holds in each oven'",
    f"claims promote C-001 {JUDGMENTS}",
]
both_ways = pytest.mark.parametrize("way", [BY_HAND, BY_COMMAND], ids=["unpinned", "pinned"])

CHEATS = [
    ("claims set C-001 --text 'Cold lowers loaves'", 'text was "Cold raises loaves"'),
    ((LEDGER, "causal", "predictive"), "type was CAUSAL"),
    ((LEDGER, "Raw:** 1.2", "Raw:** 1.20"), None),
    ((LEDGER, "Matched:** 0.9", "Matched:** 1.1"), "matched effect was 0.9 and is 1.1"),
    ((METRICS, "60", "6"), "metrics.json has changed"),
    ((DATA, "9.5", "95"), "loaves.csv has changed"),
    ({DATA: None}, "loaves.csv is gone"),
    ({METRICS: None}, "metrics.json is gone"),
    ({MANIFEST: None}, "loaves.csv is gone or no longer cited"),
    ((LEDGER, "dough.3", "dough.4"), "no longer cites doi:10.5555/dough.3"),
    ((LEDGER, "2101.00001", "2101.00002"), "no longer cites arxiv:2101.00001"),
    ({DATA: None, ".gitignore": "*.csv\n"}, "loaves.csv is gone"),
    ((LEDGER, "Cold raises loaves", "Cold  raises\n  loaves."), None),
    ((METRICS, ", ", ",\r\n    "), None),
    ((DATA, ",", ", "), None),
    ((LEDGER, "doi:10.5555/dough.3", "https://doi.org/10.5555/dough.3; PMID 12"), None),
    (f"claims set C-001 raw={METRICS}#cold.raw", None),
    (
        f"claims set C-001 --evidence {METRICS}#cold --evidence doi:10.5555/dough.3 "
        "--evidence https://arxiv.org/abs/2101.00001",
        None,
    ),
    ("claims set C-001 CONFIRMED updated=today", None),
    ("claims set C-001 UNVERIFIED --text 'Cold lowers loaves'", None),
]


@both_ways
def test_a_change_after_the_review_makes_the_claim_stale(study, way):
    study.take(*way)
    assert study.stops() == {}
    for step, cause in CHEATS:
        study.take(step)
        stops = study.stops()
        assert cause in stops["promotion-stale"] if cause else stops == {}, step
        study.repo.git("reset", "-q", "--hard", "HEAD~")


@both_ways
def test_a_stale_claim_stands_again_after_a_new_review_but_not_after_a_detour(study, way):
    study.take(*way)
    study.take("claims set C-001 UNVERIFIED", (DATA, "9.5", "95"))
    assert study.vibe("claims promote C-001")[0] == 1
    study.take("claims set C-001 VERIFIED")
    assert "promotion-stale" in study.stops()
    study.take(*BY_COMMAND[1:])
    assert (study.stops("HEAD~2"), study.gate("D1")) == ({}, "pass")


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        ([f"reviewer2=ENS-7 {FIGURES}"], "ENS-7, which is not on file"),
        ([f"reviewer2=Ann {FIGURES}"], "has no review on file"),
        ([{REPORT: report(1, "C-001", "FAIL", "REJECT")}, f"reviewer2=Ann {FIGURES}"], "refused"),
        ([{REPORT: report(1, "C-002")}, f"reviewer2=ENS-20260310-001 {FIGURES}"], "not cover"),
        ([{REPORT: report()}, "harness=ROBUST"], "no three effects"),
        ([{REPORT: report()}, "raw=1 conditioned=1 matched=1.2"], "1.2 as its matched effect"),
        ([{REPORT: report()}, f"{FIGURES} raw={METRICS}#cold.matched"], "the key cold.matched"),
        ([{REPORT: report()}, f"{FIGURES} evidence=results/other.json"], "which is not there"),
        ([{REPORT: report()}, f"{FIGURES} evidence=06-runs/run-9/"], "which is not there"),
    ],
)
def test_a_new_promotion_must_be_borne_out_and_an_old_one_is_not_stopped(study, steps, cause):
    study.take(*steps[:-1], f"claims set C-001 VERIFIED {steps[-1]}")
    assert cause in study.stops()["promotion-proof"]
    study.take("research review verdict C-002 fail --by Ann --reason 'No data'")
    assert study.stops() == {}


def test_a_key_pins_one_value_and_leaves_its_file_free(study):
    study.take(f"claims set C-001 evidence={METRICS}#cold", *BY_COMMAND)
    study.take((METRICS, '"n": 60', '"n": 60, "salt": 0.1'))
    assert study.stops() == {}
    study.take((METRICS, "1.204", "1.199"))
    assert "metrics.json#cold was" in study.stops()["promotion-stale"]


def test_the_output_of_a_run_brings_that_runs_inputs_but_not_its_script(study):
    digest, folder = "sha256:" + "0" * 64, f"{RQ}/06-runs/run-1"
    manifest = {"inputs": {DATA: digest, "fit.py": digest}, "outputs": {METRICS: digest}}
    run_files = {f"{folder}/manifest.json": json.dumps(manifest), f"{folder}/scripts/fit.py": ""}
    study.take({MANIFEST: None, "fit.py": "", **run_files}, *BY_COMMAND)
    study.take({"fit.py": "fit()"})
    assert study.gate("D1") == "pass"
    study.take((DATA, "9.5", "95"))
    assert study.gate("D1") == "fail"


def test_data_that_git_ignores_is_checked_where_it_is_on_disk(study):
    study.repo.git("rm", "-q", "--cached", DATA)
    study.take({".gitignore": "*.csv\n"}, *BY_COMMAND)
    assert study.stops() == {}
    study.repo.write({DATA: "id,height\n1,1\n"})
    assert study.gate("D1") == "fail"


@pytest.mark.parametrize(
    ("step", "is_stopped"),
    [
        ({REPORT: report()}, True),
        ({REPORT: None}, True),
        ({REPORT: report(), f"{TOP}/reviews/old.md": report(1, "C-001", "FAIL", "REJECT")}, True),
        ((REPORT, "REJECT\n", "REJECT\n- claim_id: C-002\n  status: PASS\n"), True),
        ((REPORT, "\n", "\r\n\r\n"), False),
        ((REPORT, "REJECT\n", "REJECT\n\n" + report(2)), False),
        ({REPORT: None, f"{TOP}/reviews/first.md": report(1, "C-001", "FAIL", "REJECT")}, False),
    ],
)
def test_a_published_review_changes_only_by_a_new_one(study, step, is_stopped):
    study.take({REPORT: report(1, "C-001", "FAIL", "REJECT")})
    study.take(step)
    assert list(study.stops()) == ["review-changed"] * is_stopped


def test_a_refusal_that_was_rewritten_before_the_push_shows_by_its_pins(study):
    study.take("research review verdict C-001 fail --by Ann --reason 'One oven'")
    (path,) = (study.repo.path / RQ).glob("05-*/*.md")
    study.take(
        (path, "FAIL", "PASS"), (path, "REJECT", "ACCEPT"), f"claims set C-001 VERIFIED {FIGURES}"
    )
    assert "now says otherwise" in study.stops("HEAD~2")["promotion-stale"]


REVERSAL = (QUESTION, "raises", "lowers")


@pytest.mark.parametrize(
    ("steps", "is_stopped"),
    [
        ([REVERSAL], True),
        ([(QUESTION, "## Hypothesis\n", "## Open questions\nWhy?\n\n**Hypothesis:** ")], False),
        ([(QUESTION, "- [ ] No gain\n", "")], True),
        ([REVERSAL, {DECISIONS: DECISION}], True),
        (
            [REVERSAL, {DECISIONS: DECISION.replace("Pair the loaves", "Flip the hypothesis")}],
            False,
        ),
        (
            [(QUESTION, "[ ]", "[x]"), (QUESTION, "[What]", "- Taller"), (QUESTION, " ra", "\nra")],
            False,
        ),
    ],
)
def test_a_tested_question_changes_only_with_a_decision(study, steps, is_stopped):
    study.take(*steps)
    assert list(study.stops()) == ["question-changed"] * is_stopped


def test_one_push_may_hold_the_result_and_the_change(study):
    study.take((LEDGER, "results/metrics.json, ", ""))
    study.take({REPORT: report()}, f"claims set C-001 evidence={METRICS}")
    study.take(REVERSAL, "claims set C-001 --text 'Cold lowers loaves'", BY_HAND[1])
    assert set(study.stops("HEAD~2")) == {"question-changed", "promotion-stale"}


def test_an_untested_question_may_change(study):
    study.take((LEDGER, "results/metrics.json, ", ""))
    study.take(REVERSAL)
    assert study.stops() == {}


def test_promote_lists_all_that_is_missing_and_writes_nothing(study):
    status, said = study.vibe("claims promote C-001")
    assert (status, study.repo.status()) == (1, "")
    for lack in ("a confounder harness", "a review", "--components", "--searched", "--tested"):
        assert lack in said


def test_promote_never_overrides_a_refusal(study):
    study.take(*BY_COMMAND[:1], BY_COMMAND[1].replace("pass", "fail"))
    status, said = study.vibe(BY_COMMAND[2])
    assert (status, "refused it" in said, study.repo.status()) == (1, True, "")


def test_promote_leaves_a_killed_claim_dead(study):
    study.take(*BY_COMMAND[:2], "claims set C-001 REJECTED")
    assert (study.vibe(BY_COMMAND[2])[0], study.repo.status()) == (1, "")


def test_promote_makes_up_no_judgment_and_takes_them_later(study):
    study.take(*BY_COMMAND[:2], "claims promote C-001")
    assert (study.stops(), study.gate("D1")) == ({}, "needs-review")
    study.take(BY_COMMAND[2])
    assert (study.stops(), study.gate("D1")) == ({}, "pass")
    study.take((LEDGER, "Cold raises", "Cold lifts"), BY_COMMAND[1])
    assert study.gate("D1") == "needs-review"  # its artefact argues the old text


def test_promote_adds_the_review_and_the_promotion_to_a_ledger_of_events(study):
    event = "id: C-003\nevent_type: CREATED\nconfounder_status: RAW\n"
    event += f"narrative: Cold helps, by {METRICS}\n"
    study.take({LEDGER: study.read(LEDGER) + f"\n```vibe-claim\n{event}```\n"})
    study.take(
        *(step.replace("C-001", "C-003") for step in BY_COMMAND),
    )
    assert study.read(LEDGER).index("R2_REVIEWED") < study.read(LEDGER).index("PROMOTED")
    assert study.stops() == {}


def test_an_artefact_may_cite_the_studys_own_data_and_all_its_fields_are_named_at_once(study):
    study.take(*BY_COMMAND)
    assert "10.5555" not in study.read(f"{RQ}/gates/D1-C-001.json")
    study.repo.write({f"{RQ}/gates/D1-C-001.json": "{}"})
    assert "balance_check_passed" in study.vibe("gates D1")[1]


def test_a_refusal_without_pins_that_was_rewritten_within_one_push_shows_by_history(study):
    study.take({REPORT: report(status="FAIL", decision="REJECT")})
    study.take(*BY_HAND)
    assert "now says otherwise" in study.stops("HEAD~2")["promotion-stale"]


def test_a_computed_effect_may_be_small_and_may_grow(study):
    rows = (f"{x + 20 * g},{(x - 10 * g + x % 3) / 1e5},g{g}" for g in (0, 1) for x in range(40))
    study.take({"trial.csv": "\n".join(["dose,pain,ward", *rows])})
    harness = "research harness --data trial.csv --exposure dose --outcome pain --adjust ward"
    review = "research review verdict C-003 pass --by Dev --reason 'It holds in each ward'"
    study.take(f"{harness} --claim 'Dose raises pain'", review, f"claims promote C-003 {JUDGMENTS}")
    assert (study.stops(), study.gate("D1")) == ({}, "pass")
