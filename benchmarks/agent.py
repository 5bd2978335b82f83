"""How long a coding agent waits for our hooks, as a ratio to `python -c pass`.

Run with `python -m benchmarks.agent`. It starts the commands that `install` wrote. A tool call is
its hook before and its hook after, together. A failing check takes a checkpoint, and one
`git status` is taken off its time.
"""

import json
import os
import subprocess
import time
from collections.abc import Callable, Iterable, Iterator
from itertools import count
from pathlib import Path
from statistics import median

from benchmarks.timing import Verdicts, clean_installation, ratio, run, seconds

TOOL_LIMIT, PROMPT_LIMIT, FAILURE_LIMIT, LEDGER_LIMIT = 5, 4, 7, 9
MANY_FILES = 100_000
ATTEMPTS = 31
LEDGER = ".vibe-science/CLAIM-LEDGER.md"
CODE = "".join(f"def step_{n}(rows):\n    return shift(rows, {n})\n\n\n" for n in range(250))
CLAIM = "\n## C-{0:03}\n- **Text:** Sample {0} holds outliers.\n- **Status:** UNVERIFIED\n"
TRACE = "".join(f"app.py:{n}: in step_{n}\n    return shift(rows, {n})\n" for n in range(40))
LESSONS = '{"lessonsLearned": ["Pin the locale before the parser is tested"]}'

Payload = dict[str, object]


def call(
    tool: str, arguments: Payload, after: str = "PostToolUse", **result: object
) -> list[Payload]:
    both = {"tool_name": tool, "tool_input": arguments}
    return [{"hook_event_name": "PreToolUse", **both}, {"hook_event_name": after, **both, **result}]


class Session:
    """Each public method but `wait` returns the events of one step of Claude Code."""

    def __init__(self, root: Path) -> None:
        self._root, self._numbers = root, count(1)
        hooks = json.loads((root / ".claude/settings.json").read_text())["hooks"]
        self._commands = {name: group["hooks"][0]["command"] for name, (group,) in hooks.items()}

    def read(self) -> list[Payload]:
        return call("Read", {"file_path": str(self._root / "app.py")})[:1]

    def edit(self) -> list[Payload]:
        # Another file each time, or the spine would take it for a repeat.
        path = self._root / f"app_{next(self._numbers)}.py"
        arguments: Payload = {"file_path": str(path), "old_string": "shift", "new_string": "turn"}
        return call("Edit", arguments, tool_response={"originalFile": CODE})

    def attempt(self) -> Iterator[Payload]:
        """An edit that really changes the file, between its two hooks."""
        path = self._root / "app.py"
        old = path.read_text().rpartition("\n")[2]
        new = f"RATE = {next(self._numbers)}"
        arguments: Payload = {"file_path": str(path), "old_string": old, "new_string": new}
        before, after = call("Edit", arguments, tool_response={"originalFile": CODE})
        yield before
        path.write_text(CODE + new)
        yield after

    def lookup(self) -> list[Payload]:
        return call("Bash", {"command": "grep -rn shift . | head"}, tool_response={"stdout": TRACE})

    def passing_test(self) -> list[Payload]:
        return call("Bash", {"command": "pytest -q"}, tool_response={"stdout": "9 passed in 0.1s"})

    def failing_test(self) -> list[Payload]:
        report = f"{TRACE}FAILED test_app.py::test_turn - assert 1 == 2\n1 failed, 8 passed in 0.1s"
        return call(
            "Bash", {"command": "pytest -q 2>&1 | tail -90"}, tool_response={"stdout": report}
        )

    def prompt(self) -> list[Payload]:
        return [{"hook_event_name": "UserPromptSubmit", "prompt": "Fix the parser's tests"}]

    def stop(self) -> list[Payload]:
        return [{"hook_event_name": "Stop"}]

    def start(self) -> list[Payload]:
        return [{"hook_event_name": "SessionStart", "source": "startup"}]

    def ledger_edit(self) -> list[Payload]:
        path = self._root / LEDGER
        path.write_text(content := path.read_text() + CLAIM.format(next(self._numbers)))
        return call("Write", {"file_path": str(path), "content": content})

    def wait(self, step: Callable[[], Iterable[Payload]]) -> float:
        elapsed = 0.0
        for payload in step():
            argv = ["sh", "-c", self._commands[payload["hook_event_name"]]]
            sent = json.dumps({"session_id": "s", "cwd": str(self._root), **payload}).encode()
            start = time.perf_counter()
            done = subprocess.run(argv, cwd=self._root, input=sent, capture_output=True, check=True)
            elapsed += time.perf_counter() - start
            if done.stderr:  # a hook that breaks is quick too
                raise SystemExit(done.stderr.decode())
        return elapsed


def measure(root: Path, python: str, verdicts: Verdicts, *, research: bool) -> None:
    vibe = [python, "-m", "vibe_hooks"]
    run(["git", "init", "-q", root])
    (root / "app.py").write_text(CODE + "RATE = 0")
    if research:
        run([*vibe, "research", "init"], root)
        (root / "pyproject.toml").write_text("[tool.vibe-hooks.spiral]\nattempts = 4\n")
    run([*vibe, "install", "--agent", "claude"], root)
    run(["git", "add", "-A"], root)
    run(["git", "commit", "-qm", "Start"], root)
    run([*vibe, "session", "start", "--level", "3"], root)
    run([*vibe, "session", "end", "--retro", LESSONS], root)
    session, place = Session(root), "research project" if research else "plain repository"

    def figure(step: Callable[[], Iterable[Payload]], rounds: int = 31) -> tuple[str, float]:
        waited = ratio(lambda: session.wait(step), lambda: seconds([python, "-c", "pass"]), rounds)
        return f"{step.__name__.replace('_', ' ')}, {place}", waited

    verdicts.note(*figure(session.start, 3))
    verdicts.at_most(*figure(session.prompt), PROMPT_LIMIT)
    for step in (session.read, session.edit, session.lookup, session.passing_test):
        verdicts.at_most(*figure(step), TOOL_LIMIT)
    measure_spiral(root, python, verdicts, place)
    verdicts.note(*figure(session.stop, 3))
    if research:
        verdicts.at_most(*figure(session.ledger_edit), LEDGER_LIMIT)
    if not (root / ".git/vibe-hooks/agent").is_dir():
        raise SystemExit("The hook did not run.")


def measure_spiral(root: Path, python: str, verdicts: Verdicts, place: str) -> None:
    """Rounds of an edit, a look and a failing check, before the warning and after it."""
    session = Session(root)
    edits, lookups, failures = [], [], []
    for _ in range(ATTEMPTS):
        start = seconds([python, "-c", "pass"])
        edits.append(session.wait(session.attempt) / start)
        lookups.append(session.wait(session.lookup) / start)
        status = seconds(["git", "--no-optional-locks", "status", "--porcelain"], root)
        failures.append((session.wait(session.failing_test) - status) / start)
    verdicts.at_most(f"edit while a check fails, {place}", median(edits), TOOL_LIMIT)
    verdicts.at_most(f"lookup while a check fails, {place}", median(lookups), TOOL_LIMIT)
    verdicts.at_most(f"failing test less git status, {place}", median(failures), FAILURE_LIMIT)
    if len(list((root / ".git/vibe-hooks/kept/checkpoints").iterdir())) < ATTEMPTS:
        raise SystemExit("No checkpoints were kept.")


def measure_large(root: Path, python: str, verdicts: Verdicts) -> None:
    run(["git", "init", "-q", root])
    for number in range(MANY_FILES):
        folder = root / f"part_{number // 200}"
        folder.mkdir(exist_ok=True)
        (folder / f"file_{number}.py").touch()
    (root / "app.py").write_text(CODE + "RATE = 0")
    run([python, "-m", "vibe_hooks", "install", "--agent", "claude"], root)
    time.sleep(1)  # git reads a file again while it is as new as the index
    run(["git", "add", "-A"], root)
    run(["git", "commit", "-qm", "Start"], root)
    measure_spiral(root, python, verdicts, f"{MANY_FILES:,} files")


def main() -> None:
    verdicts = Verdicts()
    with clean_installation() as (folder, python):
        os.environ.pop("CLAUDE_PROJECT_DIR", None)
        measure(folder / "plain", python, verdicts, research=False)
        measure(folder / "research", python, verdicts, research=True)
        measure_large(folder / "large", python, verdicts)
    verdicts.exit()


if __name__ == "__main__":
    main()
