import json
import os
import random
import re
import shlex

import pytest

from tests.research.gates.study import OPEN_CLAIM, RQ, SOUND_CLAIM, TOP, ledger
from tests.sandbox import PROJECT
from vibe_hooks.cli.main import run
from vibe_hooks.git.repository import Repository
from vibe_hooks.inputs.structured import front_matter
from vibe_hooks.research.gates.reviewing import DIMENSIONS
from vibe_hooks.research.review.faults import FAULTS, choose_faults
from vibe_hooks.store.journal import Journal

LEDGER = f"{TOP}/CLAIM-LEDGER.md"
OBJECTION = {
    "status": "FAIL",
    "flaws": ["missing_control"],
    "objection": "No warm loaves.",
    "test": "Bake some.",
}


class Desk:
    """Plays the user, and a reviewer who has stolen the key. Commands run in this process."""

    def __init__(self, repo, capsys):
        self.repo, self.capsys = repo, capsys

    def vibe(self, *args):
        status = run(list(args))
        return status, "".join(self.capsys.readouterr())

    def step(self, name, answer):
        self.repo.write(
            {"../answer": answer if isinstance(answer, str | bytes) else json.dumps(answer)}
        )
        return self.vibe("research", "review", name, "../answer")

    def prepare(self, *args):
        fields = json.loads(self.vibe("research", "review", *args, "--format", "json")[1])
        self.id = fields["review"]
        self.items = json.loads(
            (self.repo.path / f".git/vibe-hooks/reviews/{self.id}.json").read_text()
        )["items"]
        self.seeded = [item for item in self.items if item["fault"]]
        return self.packet("blind")

    def packet(self, name):
        return (self.repo.path / f".vibe-check/reviews/{self.id}/{name}.md").read_text()

    def blind(self, assessment="PLAUSIBLE"):
        said = {"assessment": assessment, "alternatives": ["The oven"], "test": "Pair them"}
        return {"assessments": [{"item": item["label"], **said} for item in self.items]}

    def full(self, real=None, seeded=None):
        def said(item):
            if not item["fault"]:
                return real or {"status": "PASS"}
            found = {"flaws": [item["fault"]["category"]], "objection": item["fault"]["evidence"]}
            return OBJECTION | found | (seeded or {})

        return {"claims": [{"item": item["label"], **said(item)} for item in self.items]}

    def review(self, *args, **answers):
        self.prepare(*args)
        assert self.step("reveal", self.blind())[0] == 0
        return self.step("score", self.full(**answers))

    def judge(self, **scores):
        return self.step("judge", {"dimensions": dict.fromkeys(DIMENSIONS, 2) | scores})

    def gates(self):
        gates = json.loads(self.vibe("gates", "V0", "J0", "--format", "json")[1])["gates"]
        return [gate["status"] for gate in gates]

    def journal(self):
        return Journal.of(Repository.discover()).read("review-score")

    def project_text(self):
        return "".join(p.read_text() for p in (self.repo.path / TOP).rglob("*") if p.is_file())


@pytest.fixture
def desk(repo, capsys, monkeypatch):
    claim = SOUND_CLAIM.replace("VERIFIED", "UNVERIFIED").replace("ENS-20260310-001", "null")
    repo.commit({LEDGER: ledger(claim, SOUND_CLAIM), f"{TOP}/{RQ}/RQ.md": "# Proofing\n"})
    monkeypatch.chdir(repo.path)
    return Desk(repo, capsys)


def test_the_blind_packet_hides_the_reasons_and_the_key_and_git_sees_none_of_it(desk):
    packet = desk.prepare("--faults", "3")
    assert [item["claim"] for item in desk.items if item["claim"]] == ["C-001"]
    assert (len(desk.seeded), packet.count("### item-")) == (3, 4)
    assert not re.search(r"C-001|0\.80|ROBUST|SFI-|UNVERIFIED", packet)
    assert desk.repo.status() == ""
    assert desk.step("score", desk.full())[0] == 2
    desk.step("reveal", desk.blind())
    assert all(item["fault"]["evidence"] in desk.packet("full") for item in desk.seeded)
    assert "ROBUST" in desk.packet("full")
    assert not re.search("C-001|SFI-", desk.packet("full"))


def test_a_good_review_passes_both_gates_and_lets_the_claim_be_promoted(desk):
    assert desk.review("C-001")[0] == 0
    assert desk.gates() == ["pass", "needs-review"]
    status, said = desk.judge()
    assert (status, desk.gates()) == (0, ["pass", "pass"])
    assert desk.repo.git("diff").stdout == ""
    assert desk.vibe(*shlex.split(said.splitlines()[-1])[1:])[0] == 0
    assert desk.vibe("claims", "check")[0] == 0
    desk.vibe("claims", "set", "C-001", "evidence=doi:10.5555/other")
    assert "C-001 is stale" in desk.vibe("claims", "check")[1]
    vigilance, rubric = desk.journal()
    assert sorted(vigilance["caught"]) == sorted(item["fault"]["category"] for item in desk.seeded)
    assert (vigilance["missed"], rubric["j0"]) == ([], dict.fromkeys(DIMENSIONS, 2))


@pytest.mark.parametrize("slip", [{"status": "PASS"}, {"flaws": ["other"]}, {"test": ""}])
def test_a_missed_or_merely_suspected_fault_voids_the_review(desk, slip):
    status, said = desk.review("--faults", "1", seeded=slip)
    assert (status, "missed 1 of 1" in said, desk.gates()) == (1, True, ["fail", "not-due"])
    assert "claim_ledger" not in desk.project_text()
    assert desk.journal()[0]["missed"] == [desk.seeded[0]["fault"]["category"]]
    assert desk.step("score", desk.full())[0] == 2
    assert desk.judge()[0] == 2
    assert "miss seeded faults" in desk.vibe("learnings")[1]


def test_a_blind_packet_keeps_the_dot_that_opens_a_path(desk):
    desk.vibe("claims", "set", "C-001", f"evidence=`{TOP}/a.json`.")
    assert f"**Sources:** {TOP}/a.json\n" in desk.prepare("C-001")


def test_three_failures_ask_for_a_person_and_a_pass_supersedes_them(desk):
    said = [desk.review(real={"status": "FAIL"})[1] for _ in range(3)]
    assert "C-001 was failed without grounds" in said[0]
    assert ["Ask a person" in text for text in said] == [False, False, True]
    assert (desk.review()[0], desk.gates()[0]) == (0, "pass")


def test_a_person_can_overrule_the_scoring(desk):
    desk.prepare("--faults", "2")
    desk.step("reveal", desk.blind())
    answer, label = desk.full(real=OBJECTION), desk.seeded[0]["label"]
    next(row for row in answer["claims"] if row["item"] == label)["status"] = "PASS"
    assert desk.step("score", answer)[0] == 1
    assert desk.vibe("research", "review", "overrule", "--equivalent", label)[0] == 0
    assert "decision: REJECT" in desk.project_text()
    assert desk.vibe("research", "review", "overrule", "--unfounded", "C-001")[0] == 1
    assert "decision: REJECT" not in desk.project_text()


@pytest.mark.parametrize(
    "scores",
    [
        {"escalation": 1},
        {"escalation": 0, "specificity": 3, "independence": 3},
        {"counter_evidence_search": 1, "specificity": 3},
    ],
)
def test_a_review_that_fails_the_rubric_supports_no_claim(desk, scores):
    desk.review()
    assert (desk.judge(**scores)[0], desk.gates()) == (1, ["pass", "fail"])
    desk.vibe("claims", "set", "C-001", "--status", "VERIFIED")
    assert "C-001 cannot be VERIFIED without a review" in desk.vibe("claims", "check")[1]


def test_the_third_equal_objection_trips_the_circuit_breaker_unless_the_claim_changed(desk):
    assert "round" not in desk.review(real=OBJECTION)[1]
    assert "round 2" in desk.review(real=OBJECTION)[1]
    desk.vibe("claims", "set", "C-001", "--evidence", "loaves.csv")
    said = [desk.review(real=OBJECTION)[1] for _ in range(3)]
    assert ["Circuit breaker" in text for text in said] == [False, False, True]
    advice = next(line for line in said[2].splitlines() if "DISPUTED" in line)
    assert desk.vibe(*shlex.split(advice)[1:])[0] == 0
    assert "C-001 is DISPUTED" in desk.vibe("research", "review", "C-001")[1]


def test_no_seeded_text_reaches_the_project_and_one_copied_by_hand_stops_the_push(desk):
    desk.prepare()
    desk.step("reveal", desk.blind())
    fake = desk.seeded[0]
    gossip = f"No warm loaves. Unlike {fake['label']}. It says {fake['fault']['evidence']}."
    desk.step("score", desk.full(real=OBJECTION | {"objection": gossip}))
    desk.judge()
    text = desk.project_text() + desk.packet("judge").partition("## The review")[2]
    assert "objection: No warm loaves.\n" in text
    assert not any(part in text for part in ("item-", fake["text"], fake["fault"]["evidence"]))
    copied = OPEN_CLAIM.replace("Cold proofing raises loaf height", fake["text"]).format(id="C-003")
    desk.repo.commit({LEDGER: (desk.repo.path / LEDGER).read_text() + copied})
    done = desk.repo.vibe("hook", "pre-push", check=False)
    assert (done.returncode, "C-003 holds a fault that was seeded" in done.stderr) == (1, True)


def test_a_fault_goes_into_a_claim_outside_the_packet_which_stays_innocent(desk):
    spare = SOUND_CLAIM.replace("Cold proofing raises loaf height", "Rye rises less than wheat")
    desk.repo.write({LEDGER: ledger(OPEN_CLAIM, spare)})
    packet = desk.prepare("--faults", "1")
    assert [packet.count(words) for words in ("Cold proofing", "less than wheat\n")] == [1, 1]
    assert desk.gates() == ["not-due", "not-due"]
    desk.vibe("claims", "set", "C-002", "--evidence", desk.seeded[0]["fault"]["evidence"])
    assert desk.gates()[0] == "fail"


def test_an_answer_may_be_a_whole_reply_saved_by_windows_or_piped(desk):
    form = desk.prepare().partition("## Your answer")[2]
    assert "assessment is empty" in desk.step("reveal", form)[1]
    assert "JSON has no comments" in desk.step("reveal", "// mine\n{}")[1]
    filled = form.replace("assessment:", "assessment: Suspicious").replace("[]", "[The oven]")
    filled = "Here it is: " + filled.replace("test:", "test: Pair them")
    filled += "To repeat my search:\n```\ngrep oven notes.md\n```\n"
    assert desk.step("reveal", filled.replace("\n", "\r\n").encode("utf-16"))[0] == 0
    assert "a suspicion has vanished" in desk.step("score", desk.full())[1]
    assert (
        "lacks item-1" in desk.step("score", {"claims": desk.full(real=OBJECTION)["claims"][1:]})[1]
    )
    answer = json.dumps(desk.full(real={"status": "PASS", "resolved": "The pairs agree"}))
    assert desk.repo.json("research", "review", "score", desk.id, stdin=answer)["passed"]


def test_the_projects_checklist_and_faults_are_used(desk):
    fault = {"category": "Dead yeast", "example": "the starter had been boiled beforehand"}
    config = {"r2_domain": {"checklist": ["Same flour?"]}, "sfi": {"domain_faults": [fault] * 3000}}
    desk.repo.write({f"{TOP}/domain-config.json": json.dumps(config)})
    assert desk.review("--faults", "3")[0] == 0
    assert all(text in desk.packet("full") for text in ("Same flour?", "`dead_yeast`", "boiled"))


def test_a_missed_category_comes_up_more_and_an_often_caught_one_less():
    chance = random.Random(1)
    scored = [{"caught": ["missing_control"], "missed": ["noise_as_signal"]}] * 3
    drawn = [choose_faults(FAULTS, 1, scored, chance)[0].category for _ in range(1000)]
    missed, usual, caught = map(
        drawn.count, ("noise_as_signal", "confounded_claim", "missing_control")
    )
    assert missed > 2 * usual > 4 * caught > 0


def test_fuzz_answers(desk):
    chance = random.Random(5)
    junk = ["null", "[]", "{}", "[[1]]", '"\\ud800"', "1e999", "true", '{"a": {}}', '"item-1"']
    for _ in range(20 * int(os.environ.get("FUZZ_FACTOR", 1))):
        desk.prepare()
        scores = {"dimensions": {name: {"score": 2, "evidence": "x"} for name in DIMENSIONS}}
        for name, answer in (("reveal", desk.blind()), ("score", desk.full()), ("judge", scores)):
            text = json.dumps(answer)
            value = chance.choice(list(re.finditer(r'(?<=: )(?:"[^"]*"|\[[^\[\]{]*\]|\d)', text)))
            damaged = text[: value.start()] + chance.choice(junk) + text[value.end() :]
            status = desk.step(name, damaged)[0]
            assert status in (0, 1, 2)
            if status == 2:
                desk.step(name, answer)


@pytest.mark.parametrize("role", ["vibe-brainstorm", "vibe-reviewer", "vibe-judge"])
def test_a_role_is_named_as_its_file_and_only_the_brainstorm_can_write(role):
    fields = front_matter((PROJECT / f"templates/claude/agents/{role}.md").read_text(), role)[0]
    assert (fields["name"], "Write" in fields["tools"]) == (role, role == "vibe-brainstorm")
