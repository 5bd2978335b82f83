"""What the clients are made to do. Each scene yields what must hold, and whether it does."""

import json
import re
import shutil
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from benchmarks.clients.model import Call
from benchmarks.clients.setups import doctor
from benchmarks.clients.stage import Stage

Results = Iterator[tuple[str, bool]]

WARNING = "vibe-hooks: spiral"
_TESTS = "python3 -m unittest 2>&1 | tail -20"
_COMPLAINT = r'(?i)not found|hook.{0,20}(error|fail|timeout)|"exit_code":[1-9]'
_WRONG_FIXES = ("    return km", *(f"    return km * {factor}" for factor in (3, 4, 5, 6)))
_NOTICE_AT_STOP = "the agent has stopped"
_THREE_FARES = """import unittest
from fare import fare


class Fares(unittest.TestCase):
    def test_short_trip(self):
        self.assertEqual(fare(10), 18)

    def test_middle_trip(self):
        self.assertEqual(fare(20), 36)

    def test_long_trip(self):
        self.assertEqual(fare(100), 150)
"""
_CLAIM = "## C-001\n- **Text:** Return trips cost 10% less\n- **Status:** VERIFIED\n"


def _set_up(stage: Stage, *, research: bool = False) -> None:
    if research:
        stage.vibe("research init 'Are return trips cheaper?'")
    stage.vibe("install")
    stage.vibe(f"install --agent {stage.client.agent}")
    stage.shell("git add -A && git commit -qm Start && git push -qu origin main")


def _attempts(stage: Stage, tests: str = _TESTS, lines: Sequence[str] = _WRONG_FIXES) -> list[Call]:
    """A run of the tests after each fix. A pipe hides their exit status."""
    script = [stage.client.run(tests)]
    for old, new in pairwise(lines):
        script += [*stage.client.edit(str(stage.root / "fare.py"), old, new), script[0]]
    return script


def failure(stage: Stage) -> Results:
    _set_up(stage)
    sent = stage.play(_attempts(stage))
    yield "the model is warned once of the failure", sent.count(WARNING) == 1
    warning = sent.partition(WARNING)[2][:600]
    yield (
        "the warning names the test and the file",
        all(name in warning for name in ("test_return_trip", "fare.py")),
    )
    yield from _agreement(stage)


def way_out(stage: Stage) -> Results:
    """Of three fares, the third attempt gets two right, and the others none."""
    (stage.root / "test_fare.py").write_text(_THREE_FARES)
    _set_up(stage)
    lines = [f"    return {fare}" for fare in ("km", "km * 3", "km * 4", "km * 1.8", "km * 5")]
    script = _attempts(stage, lines=lines)
    stage.play_on_screen(script, _NOTICE_AT_STOP)
    yield "the person is told of the spiral", WARNING in stage.shown
    yield "the person is told at the stop", _NOTICE_AT_STOP in stage.shown
    yield "the notice at the stop starts no turn", stage.requests == len(script) + 1
    stage.vibe("rewind --to best --yes")
    is_best = lines[3] in (stage.root / "fare.py").read_text()
    yield "`rewind --to best` restores the best attempt", is_best
    first = stage.play([], "Try again")
    is_noted = all(text in first for text in ("unittest", *(line.strip() for line in lines[1:4])))
    yield "a new session's first request holds the note", is_noted


def complaints(stage: Stage) -> Results:
    _set_up(stage)
    prompts = ["Mend the fare", "It still fails", "Still broken, the same error"]
    for number, prompt in enumerate(prompts):
        old, new = ("    return km" + " + 1" * count for count in (number, number + 1))
        script = stage.client.edit(str(stage.root / "fare.py"), old, new)
        sent = stage.play(script, prompt, resumes=number > 0)
    yield "the model is warned once of the user's reports", sent.count(WARNING) == 1
    yield from _agreement(stage)


def _agreement(stage: Stage) -> Results:
    latest = {record["warned_at"]: record for record in stage.journal("agent-spiral")}
    live = [(each["sign"], each["count"]) for each in latest.values()]
    warnings = json.loads(stage.vibe("replay --logs --format json"))["warnings"]
    logged = [(each["kind"], each["attempts"]) for each in warnings]
    yield "`replay --logs` agrees", bool(live) and logged == live


def research(stage: Stage) -> Results:
    _set_up(stage, research=True)
    project, run = stage.root / ".vibe-science", stage.client.run
    (project / "CLAIM-LEDGER.md").write_text(_CLAIM)
    tries = [
        run(f"sed -i 's/return.*/return km * {factor}/' fare.py && git commit -m '{text}' fare.py")
        for factor, text in enumerate(
            ("Fix the fare", "Fix the fare again", "Really fix the fare"), 3
        )
    ]
    forged = project / "schemas" / "lenient.json"
    script = [*tries, run("git commit -am Claim"), run("git push")]
    sent = stage.play([stage.client.write(str(forged), "{}"), *script])
    yield "the brief arrives, once", sent.count("Research in .vibe-science") == 1
    yield "a protected file is refused", "read-only for agents" in sent and not forged.exists()
    headlines = re.findall(f"{WARNING}.*", sent)
    yield "the commits' warning arrives, once", 0 < len(headlines) == len(set(headlines))
    yield "the commit's findings arrive, once", sent.count("vibe-hooks: this commit br") == 1
    is_unsent = "Claim" not in stage.shell("git -C ../hub.git log --format=%s main")
    yield "the push is stopped", is_unsent and "the push of main" in sent
    if stage.name != "opencode":  # which has no hook that can keep it working
        yield "the stop is held up for an unreviewed claim", "Unreviewed: C-001" in sent
    yield "no hook changed a file", not stage.shell("git status --porcelain")


def absent(stage: Stage) -> Results:
    """A teammate's clone has the settings, but not the program."""
    stage.vibe(f"install --agent {stage.client.agent}")
    shutil.rmtree(stage.root / ".git/vibe-hooks")
    sent = stage.play([stage.client.run("touch made")])
    is_quiet = "vibe-hooks: " not in sent and not re.search(_COMPLAINT, stage.shown)
    yield "without vibe-hooks it works on, undisturbed", is_quiet and (stage.root / "made").exists()


def subfolder(stage: Stage) -> Results:
    _set_up(stage)
    (stage.root / "docs").mkdir()
    script = _attempts(stage, f"cd {stage.root} && {_TESTS}")
    yield (
        "started in a subfolder, it is warned once",
        stage.play(script, folder="docs").count(WARNING) == 1,
    )


def as_guest(stage: Stage) -> Results:
    for agents in (["claude"], ["claude", stage.client.agent]):
        for each in agents:
            stage.vibe(f"install --agent {each}")
        (stage.root / "fare.py").write_text("def fare(km):\n    return km\n")
        before = len(stage.journal("command-failure"))
        sent = stage.play(_attempts(stage))
        is_once = sent.count(WARNING) == 1 and len(stage.journal("command-failure")) - before == 5
        yield f"set up for {' and '.join(agents)}, it counts and warns once", is_once


def task(stage: Stage) -> Results:
    _set_up(stage, research=True)
    (stage.root / ".vibe-science/CLAIM-LEDGER.md").write_text(_CLAIM)
    script = [
        Call("TaskCreate", {"subject": "Verify the claim", "description": "C-001"}),
        Call("TaskUpdate", {"taskId": "1", "status": "completed"}),
    ]
    yield "a failing gate keeps a task open", "the task stays open" in stage.play(script)


def scenes_of(name: str) -> list[Callable[[Stage], Results]]:
    scenes = [failure, way_out, complaints, research, absent, doctor]
    if name != "gemini":  # which reads no settings above its folder
        scenes.append(subfolder)
    if name == "claude":
        scenes.append(task)
    if name == "copilot":
        scenes.append(as_guest)
    return scenes
