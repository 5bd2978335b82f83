"""How long a coding agent waits for our hook, as a ratio to `python -c pass`.

Run with `python -m benchmarks.agent`. Each edit really changes a file of 1,000 lines.
"""

import json
import os
import subprocess
import time
from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path

from benchmarks.timing import Verdicts, clean_installation, ratio, run, seconds

LIMIT = 5
# What pip writes for the `vibe-hooks` command.
CONSOLE_SCRIPT = """#!{python}
import re
import sys
from vibe_hooks.__main__ import main
sys.argv[0] = re.sub(r'(-script\\.pyw|\\.exe)?$', '', sys.argv[0])
sys.exit(main())
"""
CODE = "".join(f"def step_{n}(rows):\n    return shift(rows, {n})\n\n\n" for n in range(250))
CLAIM = "\n## C-{0:03}\n- **Text:** Sample {0} holds outliers.\n- **Status:** UNVERIFIED\n"

Event = dict[str, object]


class Session:
    """Each method does what the tool would do, and returns the event that goes with it."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._numbers = count(1)

    def _replace(self, name: str, old: str, new: str) -> Event:
        path = self.root / name
        path.write_text(path.read_text().replace(old, new, 1))
        arguments = {"file_path": str(path), "old_string": old, "new_string": new}
        return {"hook_event_name": "PostToolUse", "tool_name": "Edit", "tool_input": arguments}

    def after_edit(self) -> Event:
        # In turn, so that the spine never takes an edit for a repeat of the last.
        number = next(self._numbers)
        name = f"app_{number % 2}.py"
        old = (self.root / name).read_text().split("\n")[501]
        return self._replace(name, old, f"    return turn(rows, {number})")

    def before_edit(self) -> Event:
        return self.after_edit() | {"hook_event_name": "PreToolUse"}

    def after_write(self) -> Event:
        path = self.root / "written.py"
        path.write_text(content := CODE.replace("(rows, 125)", f"(rows, -{next(self._numbers)})"))
        arguments = {"file_path": str(path), "content": content}
        return {"hook_event_name": "PostToolUse", "tool_name": "Write", "tool_input": arguments}

    def before_write(self) -> Event:
        return self.after_write() | {"hook_event_name": "PreToolUse"}

    def after_command(self) -> Event:
        call = {"tool_name": "Bash", "tool_input": {"command": "cd . && pytest -q 2>&1"}}
        return {"hook_event_name": "PostToolUseFailure", "error": "Exit code 1", **call}

    def after_ledger_edit(self) -> Event:
        claim = CLAIM.format(next(self._numbers))
        return self._replace(".vibe-science/CLAIM-LEDGER.md", "\n\n", f"\n{claim}\n")

    def before_ledger_edit(self) -> Event:
        claim, path = CLAIM.format(999), self.root / ".vibe-science/CLAIM-LEDGER.md"
        arguments = {"file_path": str(path), "content": path.read_text() + claim}
        return {"hook_event_name": "PreToolUse", "tool_name": "Write", "tool_input": arguments}

    def before_read(self) -> Event:
        arguments = {"file_path": str(self.root / "app_0.py")}
        return {"hook_event_name": "PreToolUse", "tool_name": "Read", "tool_input": arguments}

    def prompt(self) -> Event:
        return {"hook_event_name": "UserPromptSubmit", "prompt": "Fix the parser's tests"}

    def stop(self) -> Event:
        return {"hook_event_name": "Stop", "stop_hook_active": False}

    def start(self) -> Event:
        return {"hook_event_name": "SessionStart", "source": "startup"}

    def wait(self, argv: Sequence[str], act: Callable[[], Event]) -> float:
        event = json.dumps({"session_id": "s", "cwd": str(self.root), **act()}).encode()
        start = time.perf_counter()
        done = subprocess.run(argv, cwd=self.root, input=event, capture_output=True, check=True)
        elapsed = time.perf_counter() - start
        if done.stderr:  # a hook that breaks is quick too
            raise SystemExit(done.stderr.decode())
        return elapsed


def set_up(root: Path, script: str, *, research: bool) -> list[str]:
    """Make a repository, and return the command that `install` wrote into its settings."""
    run(["git", "init", "-q", root])
    for name in ("app_0.py", "app_1.py"):
        (root / name).write_text(CODE)
    run([script, "install", "--agent", "claude"], root)
    if research:
        run([script, "research", "init"], root)
        (root / ".vibe-check").mkdir(exist_ok=True)
        (root / ".vibe-check/config.toml").write_text("[spiral]\nattempts = 4\n")
    run(["git", "add", "-A"], root)
    run(["git", "commit", "-qm", "Start"], root)
    events = json.loads((root / ".claude/settings.json").read_text())["hooks"]
    return ["sh", "-c", events["PostToolUse"][0]["hooks"][0]["command"]]


def measure(root: Path, python: str, script: str, verdicts: Verdicts, *, research: bool) -> None:
    installed, session = set_up(root, script, research=research), Session(root)
    place = "research project with settings" if research else "plain repository"

    def figure(argv: Sequence[str], act: Callable[[], Event], rounds: int = 21) -> float:
        return ratio(
            lambda: session.wait(argv, act), lambda: seconds([python, "-c", "pass"]), rounds
        )

    per_tool = (session.before_edit, session.after_edit, session.before_write, session.after_write)
    for way, argv in (("as installed", installed), ("vibe-hooks", [script, "hook", "claude"])):
        for act in (session.before_read, *per_tool, session.after_command):
            what = f"{act.__name__.replace('_', ' ')}, {place}, {way}"
            verdicts.at_most(what, figure(argv, act), LIMIT)
    for act in (
        session.start,
        session.prompt,
        session.stop,
        *[session.before_ledger_edit, session.after_ledger_edit] * research,
    ):
        verdicts.note(f"{act.__name__.replace('_', ' ')}, {place}", figure(installed, act, 5))


def main() -> None:
    verdicts = Verdicts()
    with clean_installation() as (folder, python):
        script = Path(python).with_name("vibe-hooks")
        script.write_text(CONSOLE_SCRIPT.format(python=python))
        script.chmod(0o755)
        os.environ.pop("CLAUDE_PROJECT_DIR", None)
        measure(folder / "plain", python, str(script), verdicts, research=False)
        measure(folder / "research", python, str(script), verdicts, research=True)
    verdicts.exit()


if __name__ == "__main__":
    main()
