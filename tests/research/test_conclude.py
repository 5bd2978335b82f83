"""`research conclude`, and what the gates ask of a conclusion and of its write-up."""

import json

import pytest

from tests.research.gates.study import TOP
from tests.research.rules.test_binding import BY_COMMAND, LEDGER, QUESTION, RQ, report
from tests.research.rules.test_binding import study as study

D2, PAPER = f"{RQ}/gates/D2.json", f"{RQ}/09-writeup/paper.md"
ANSWER = "Cold proofing does raise the loaves."
CONCLUDE = (
    f"research conclude --answer '{ANSWER}' --accepted-by Dev --reason 'It says no more than that'"
    " --left-out 'B0,L-1,L1: a kitchen trial'"
)
NO_PAPERS = (LEDGER, ", doi:10.5555/dough.3", "")
KILL = "claims set {} KILLED --kill-reason LOGICALLY_FALSE"
SETTLED = ["research init", NO_PAPERS, *BY_COMMAND, KILL.format("C-002")]


def refusal(study, command=CONCLUDE):
    status, said = study.vibe(f"{command} --format json")
    assert (status, study.repo.status()) == (1, "")
    fields = json.loads(said)
    return " ".join([*fields["missing"], *(each["message"] for each in fields["findings"])])


def test_all_that_is_missing_is_listed_at_once_and_no_verdict_is_made_up(study):
    said = refusal(study, "research conclude")
    for cause in ("--answer", "--accepted-by", "C-001 is UNVERIFIED", "C-002 is", "no B0", "no L0"):
        assert cause in said
    study.take(*SETTLED)
    assert "--accepted-by" in refusal(study, CONCLUDE.replace("--accepted-by Dev", ""))
    assert "20 characters" in refusal(study, CONCLUDE.replace(ANSWER, "Yes"))


def test_a_conclusion_is_pushed_and_a_second_run_changes_nothing(study):
    study.take(*SETTLED)
    study.take(CONCLUDE)
    assert study.stops() == {}
    assert [study.gate(name) for name in ("D1", "L2", "D2", "S5")] == ["pass"] * 4
    assert study.gate("B0") == "needs-review"
    assert "no brainstorm, no check for prior work" in study.read(PAPER)
    assert "C-002 was killed (KILLED, LOGICALLY_FALSE)" in study.read(
        f"{TOP}/KNOWLEDGE/dead-ends.md"
    )
    assert "loaves.csv" in study.read(f"{TOP}/KNOWLEDGE/library.json")
    assert study.vibe("research conclude")[0] == 0
    assert study.repo.status() == ""
    study.take("claims add 'Rye does too' --confidence 0.2", KILL.format("C-003"))
    assert "--accepted-by" in refusal(study, "research conclude")


def test_a_negative_result_concludes(study):
    refused = "research review verdict C-001 fail --by Dev --reason 'It is the oven'"
    study.take(refused, "claims set C-001 ARTIFACT", KILL.format("C-002"), NO_PAPERS)
    study.take(CONCLUDE)
    assert [study.gate(name) for name in ("L2", "D2", "S5")] == ["pass"] * 3
    (flaw,) = json.loads(study.read(f"{RQ}/gates/L2.json"))["fatal_flaws"]
    assert (flaw["description"], flaw["resolution"]) == ("it is the oven", "FINDING_REJECTED")
    study.take({D2: json.dumps(json.loads(study.read(D2)) | {"claims": []})})
    assert study.gate("D2") == "pass"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"conclusion_text": "Cold proofing cures all ills."}, "accepted another answer"),
        ({"claims": []}, "has not killed C-001"),
        ({"claims": [{"claim_id": "C-001", "final_status": "KILLED"}]}, "VERIFIED in the ledger"),
        ({"r2_final_verdict": {"report_id": "ENS-20200101-009"}}, "is not on file"),
        ({"r2_final_verdict": {"report_id": "ENS-20260310-002"}}, "is a refusal"),
    ],
)
def test_a_conclusion_is_bound_to_its_review_and_the_ledger(study, change, cause):
    study.take(
        {f"{RQ}/05-reviewer2/salt.md": report(2, "C-002", "FAIL", "REJECT")}, *SETTLED, CONCLUDE
    )
    fields = json.loads(study.read(D2))
    verdict = fields["r2_final_verdict"] | change.get("r2_final_verdict", {})
    study.take({D2: json.dumps(fields | change | {"r2_final_verdict": verdict})})
    status, said = study.vibe("gates --base HEAD~")
    assert status == 1
    assert cause in " ".join(said.split())


def test_an_untouched_knowledge_base_is_no_pass_and_concluding_again_mends_it(study):
    study.take(*SETTLED)
    study.take(CONCLUDE)
    study.repo.git("restore", "--source=HEAD~", f"{TOP}/KNOWLEDGE")
    assert [study.gate(name) for name in ("D2", "S5")] == ["needs-review"] * 2
    study.take("research conclude")
    assert study.repo.git("diff", "HEAD~").stdout == ""


def test_what_a_review_demanded_must_be_provided(study):
    demanding = report() + "demanded_evidence:\n- A second oven\n"
    study.take({f"{RQ}/05-reviewer2/first.md": demanding}, *SETTLED)
    for option in ("", " --provided 'ENS-20260310-001: nowhere.csv'"):
        assert "ENS-20260310-001 demanded evidence" in refusal(study, CONCLUDE + option)
    study.take(f"{CONCLUDE} --provided 'ENS-20260310-001: 03-data/loaves.csv'")


def test_the_runs_are_compared_by_key_and_an_edited_draft_stays(study):
    runs = {"a": ({"decision": "rejected"}, 0.4), "b": ({"status": "failed", "seed": 7}, 12345.6)}
    for name, (manifest, rise) in runs.items():
        folder = f"{RQ}/06-runs/run-{name}"
        files = {"manifest": manifest, "metrics": {"rise": rise}}
        study.repo.write({f"{folder}/{file}.json": json.dumps(files[file]) for file in files})
    study.take("research conclude --draft")
    assert "[Not given yet]" in study.read(PAPER)
    assert "| run-b | failed | 7 | 12346 <!--" in study.read(f"{RQ}/09-writeup/runs.md")
    study.take("research conclude --draft --answer Maybe.", (PAPER, "Maybe.", "Perhaps."))
    study.take("research conclude --draft --answer No.")
    assert "Perhaps." in study.read(PAPER)
    assert study.gate("DQ4") == "pass"
    study.take((f"{RQ}/09-writeup/runs.md", "0.4", "0.5"))
    assert study.gate("DQ4") == "fail"


def test_files_keep_their_encoding_and_line_endings(study):
    study.take(*SETTLED)
    saved = "---\nStatus: active\nowner: Zoë\n---\n## Hypothesis\nCold raises loaves.\n"
    (study.repo.path / QUESTION).write_bytes(saved.replace("\n", "\r\n").encode("utf-16"))
    study.take(CONCLUDE)
    text = (study.repo.path / QUESTION).read_bytes().decode("utf-16")
    assert text.startswith("---\r\nstatus: completed\r\nowner: Zoë\r\nleft_out:")
    assert text.count("\n") == text.count("\r\n")


def test_a_second_question_concludes_on_its_own_claims(study):
    study.take(
        *SETTLED, CONCLUDE, "research init 'Does rye?'", (f"{TOP}/STATE.md", "RQ-001", "RQ-002")
    )
    study.take("claims add 'Rye does' --confidence 0.2", KILL.format("C-003"), CONCLUDE)
    claims = json.loads(study.read(f"{TOP}/RQ-002-does-rye/gates/D2.json"))["claims"]
    assert [claim["claim_id"] for claim in claims] == ["C-003"]
    assert study.gate("S5") == "pass"


PROSE = {
    "Salt raises loaves (C-002).": "C-002",
    "As C-077 shows, it is so.": "C-077",
    "One.\n\nSalt works [c-2]. C-001 was rejected.": "C-002",
    "C-002 is no artifact, and was never rejected.": "C-002",
    "- C-002 holds\n- another idea was killed": "C-002",
    "| C-002 | Salt |\n| C-001 | rejected |": "C-002",
    "C-001 is under review. C3 plants take up C-14.": None,
    "We first thought so (C-002). That was an\nartefact.": None,
    "C-002 did not hold.": None,
    "## Rejected ideas\n\n- C-002: salt": None,
    "<!-- C-002, C-077 -->": None,
}


def test_a_write_up_rests_on_no_killed_or_unknown_claim(study):
    study.take(KILL.format("C-002"))
    for prose, claim in PROSE.items():
        study.repo.write({PAPER: prose})
        findings = json.loads(study.vibe("claims check --format json")[1])["findings"]
        assert [each["claim"] for each in findings] == ([claim] if claim else []), prose
    study.take({f"{RQ}/09-writeup/paper.tex": "Salt works~(C-002)."})
    assert "KILLED" in study.stops()["write-up-claim"]
    assert study.gate("DQ4") == "fail"


def test_a_promotion_with_a_placeholder_hypothesis_is_a_warning(study):
    study.take((QUESTION, "Cold raises loaves.", "[A statement]"), *BY_COMMAND)
    (found,) = json.loads(study.vibe("claims check --format json")[1])["findings"]
    assert (found["rule"], found["severity"]) == ("hypothesis-missing", "warning")
    assert study.stops("HEAD") == {}
