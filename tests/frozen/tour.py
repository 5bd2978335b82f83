"""One developer's month, on a fixed clock, that asks for every JSON output and stores every kind
of record. The commits come out the same each time."""

import json
import re

from tests.agent import transcripts
from tests.research.gates.study import HASTY_CLAIM, OPEN_CLAIM, TOP, on_disk, study
from tests.sandbox import Repo, dated
from tests.sessions.user import User, json_lines, record
from vibe_hooks import clock

LEDGER = f"{TOP}/CLAIM-LEDGER.md"
ANSWERS = "--answers=1,0,-1,0,1"
RETRO = """---
profile: build
score: 4
score-accuracy: too-optimistic
gate-bypassed: true
bypass-verdict: correct
---
"""
INPUTS = {
    "plan.md": "# Tokens\n\n- [ ] Create `tokens.py`\n- [ ] Modify `app.py`\n",
    "team.jsonl": json_lines(
        *(
            record(
                n, timestamp=clock.iso(1_730_000_000 + n * 40_000, 0), vibeScore=0.4 + n % 6 / 10
            )
            for n in range(70)
        )
    ),
    "deployments.csv": "deployed_at,lead_time_hours,failed,time_to_restore_hours\n"
    "2025-03-04,5,no,\n2025-03-09,30,yes,2\n",
    "features.csv": "id,dose,age,outcome\n"
    + "".join(f"{n},{n % 7},{n % 5},{n % 2}\n" for n in range(40)),
    "FINDINGS.md": "The accuracy is 0.85, and the recall 0.5.\n",
    "results.json": '{"accuracy": 0.85}',
    "training.json": '{"model_metric": 0.8, "baseline_metric": 0.6, "train_metric": 0.85, '
    '"test_metric": 0.8}',
    **{f"retros/build-{n}.md": RETRO for n in range(10)},
}


def paperwork(repo):
    """The outputs of a second study, in which the commands write the artefacts."""
    outputs = {}

    def ask(name, *args):
        outputs[name] = repo.json(*name.split(), *args)

    repo.vibe("research", "init", "Does warmth raise loaves?", "--slug", "warmth")
    question = repo.path / ".vibe-science/RQ-001-warmth/RQ.md"
    question.write_text(re.sub(r"\[A statement that.*", "It does.", question.read_text()))
    rows = "".join(f"{n % 9},{n % 9 + n * 7 % 5 / 4},{n % 2}\n" for n in range(60))
    repo.commit({"loaves.csv": f"warmth,rise,flour\n{rows}", "n.py": "print('{\"n\": 60}')\n"})
    ran = repo.vibe("research", "run", "--deterministic", "--format=json", "--", "python", "n.py")
    outputs["research run"] = json.loads(ran.stdout)
    outputs["research run"]["software"]["packages"].clear()  # their names are this machine's
    ask("research rerun")
    ask("research cite")
    columns = ["--exposure=warmth", "--outcome=rise", "--adjust=flour"]
    ask("research harness --data", "loaves.csv", *columns, "--claim=Warm loaves rise more")
    repo.vibe("research", "review", "verdict", "C-001", "pass", "--by=Dev", "--reason=It holds")
    judged = ["--components=E=.9,R=.8,C=.7,K=.7,D=1", "--searched=Books: cold loaves"]
    ask("claims promote", "C-001", *judged)
    ask("research numbers")
    ask("research recall", "warm loaves")
    ending = [
        "--left-out=B0,L-1,L1: an exercise",
        "--answer=Warmth raises them, with either flour.",
        "--accepted-by=Dev",
    ]
    ask("research conclude", *ending, "--reason=It says no more than the result")
    repo.commit()
    for branch, claim in (("rye", "Rye rises less"), ("spelt", "Spelt rises more")):
        repo.git("switch", "-qc", branch, "main")
        repo.vibe("claims", "add", claim)
        repo.commit()
    repo.git("merge", "rye", check=False)
    ask("claims merge")
    return outputs


class Tour(User):
    def __init__(self, repo):
        super().__init__(repo)
        self.calendar.now = int(clock.from_iso("2025-03-03T09:00:00+00:00"))
        self.outputs = {}

    def ask(self, name, *args, status=0):
        self.outputs[name] = self.json(*name.split(), *args, status=status)
        return self.outputs[name]

    def take(self):
        self.repo.write(INPUTS)
        self.commit({"app.py": "start()\n"}, "chore: start")
        self.ask("install")
        for day in range(7):
            self.wait(days=1)
            for number in range(1 + day % 3):
                self.commit({f"part_{day}.py": f"value = {day}\n" * (number + 1)}, "feat: grow")
        self.sessions()
        self.history()
        self.research()
        self.review()
        self.push()
        self.ask("doctor")
        self.outputs["demo"] = self.repo.json("demo")  # it starts commands, on the real clock
        self.ask("uninstall")
        self.outputs |= paperwork(Repo.create(self.repo.path.with_name("study")))
        return self

    def sessions(self):
        self.ask("session import", "team.jsonl")
        self.ask("recommend", ANSWERS)
        for number in range(3):
            self.wait(days=1)
            self.ask("session start", ANSWERS, "--feature", "Tokens", "--plan", "plan.md")
            self.ask("session error", "--test", "--file", "tokens.py", "-m", "token expired early")
            self.run("session", "error", "--resolution", "compare in seconds")
            self.ask("session deviate", "left the app alone", "--reason", "not needed")
            for value in range(3):
                self.commit({"tokens.py": f"expiry = {number}.{value}\n"}, "fix(tokens): expiry")
            self.run("status", "--confirm")
            self.ask("session status")
            self.ask("session metrics")
            self.ask("session end", "--retro", '{"lessonsLearned": ["Test expiry first"]}')
        self.ask("session survey", "--answers=5,4,6,3,2,4")
        self.ask("session rate", "--rater", "A", "--spiral-severity", 2, "--level", 2)
        self.run("session", "start", "--level", 2)
        self.ask("session abandon")
        self.wait(days=2)
        self.ask("session history")
        self.outputs["session export"] = json.loads(
            self.run("session", "export").stdout.splitlines()[-1]
        )
        self.ask("calibrate")
        self.ask("calibrate validate", "--csv", "deployments.csv")
        self.ask("calibrate dora", "--csv", "deployments.csv")
        self.ask("calibrate retros", "retros")
        self.run("learnings", "--dismiss", self.ask("learnings")["learnings"][-1]["id"])
        self.ask("brief")

    def history(self):
        self.commit({"retry.py": "delay = 1\n"}, "feat: retry")
        for delay in (2, 3):
            self.commit({"retry.py": f"delay = {delay}\n"}, "feat: retry", "--amend")
        self.ask("status")
        check = ["--", "python", "-c", "raise SystemExit(1)"]
        self.outputs["compare"] = json.loads(self.run("compare", "--format=json", *check).stdout)
        self.ask("restore")
        self.ask("mute", "retry.py", "--wrong")
        self.ask("timeline", "retry.py")
        self.ask("replay")
        self.ask("report")
        self.ask("rebuild")
        failure = {
            "hook_event_name": "PostToolUseFailure",
            "session_id": "one",
            "cwd": str(self.repo.path),
            "tool_name": "Bash",
            "tool_input": {"command": "pytest -q"},
            "error": "Exit code 1",
        }
        self.repo.vibe("hook", "claude", stdin=json.dumps(failure))
        log = self.repo.path.with_name("session.jsonl")
        log.write_text(transcripts.claude("/app"))
        self.ask("replay --logs", log)

    def research(self):
        self.ask("research init", "Does cold proofing raise loaves?", "--slug", "proofing")
        self.repo.git("clean", "-fdq", TOP)
        self.commit(on_disk(study()), "docs: the study")
        self.ask("gates")
        self.ask("claims add", "Rye rises less than wheat", "--id", "C-009", "--type", "OPINION")
        self.ask("claims set", "C-009", "--confidence", 0.3)
        self.ask("claims list")
        self.ask("claims show", "C-001")
        self.ask("research spine", "DATA_LOAD", "Loaded the loaves")
        self.ask("research data", "DQ1", "features.csv", "--label", "outcome", "--ignore", "id")
        self.ask("research sync", "FINDINGS.md", "results.json", status=1)
        self.ask("research harness", 0.42, 0.35, 0.3)
        for name in ("status", "next", "observe", "handoff"):
            self.ask(f"research {name}")
        self.ask("research review verdict", "G0", "pass", "--by", "Dev", "--reason", "Plausible")

    def review(self):
        """The reviewer has the key, and so finds every seeded fault."""

        def answer(step, fields):
            self.repo.write({"../answer.json": json.dumps(fields)})
            self.ask(f"research review {step}", "../answer.json")

        self.add_claim(OPEN_CLAIM.format(id="C-010"))
        review = self.ask("research review prepare", "C-010", "--faults", 2)["review"]
        key = self.repo.path / f".git/vibe-hooks/reviews/{review}.json"
        items = json.loads(key.read_text())["items"]
        blind = {"assessment": "PLAUSIBLE", "alternatives": ["The oven"], "test": "Pair them"}
        answer("reveal", {"assessments": [{"item": item["label"], **blind} for item in items]})
        verdicts = [
            {"item": item["label"], "status": "FAIL" if fault else "PASS", "test": "Bake more"}
            | ({"flaws": [fault["category"]], "objection": fault["evidence"]} if fault else {})
            for item in items
            for fault in [item["fault"]]
        ]
        answer("score", {"claims": verdicts})
        seeded = next(item["label"] for item in items if item["fault"])
        self.ask("research review overrule", "--equivalent", seeded)
        names = "specificity independence counter_evidence_search confounder_analysis"
        scores = dict.fromkeys(f"{names} falsification_demand escalation".split(), 2)
        answer("judge", {"dimensions": scores})
        self.ask("research review list")

    def add_claim(self, text):
        self.repo.write({LEDGER: (self.repo.path / LEDGER).read_text() + text})

    def push(self):
        remote = Repo.create(self.repo.path.with_name("remote.git"), "--bare").path
        self.add_claim(HASTY_CLAIM.format(id="C-011"))
        self.ask("claims check", status=1)
        self.repo.git("switch", "-qc", "hasty")  # review ids are random, so keep them off main
        self.repo.git("add", "-A")
        self.repo.git("commit", "-qm", "promote", env=dated(self.calendar.now))
        assert self.repo.git("push", remote, "hasty", check=False).returncode
        self.repo.git("push", remote, "hasty", env={"VIBE_BYPASS": "a draft"})
        self.repo.git("switch", "-q", "main")
