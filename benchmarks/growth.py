"""Whether any hook slows down as things pile up: `python -m benchmarks.growth [WORD...]`.

Two research repositories get the same work. One is new. The other has 100,000 journal records,
100,000 spine entries and 100 other repositories, all of them simulated and dated today.
With words, only the hooks whose names hold one are timed.
"""

import json
import os
import shlex
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path

from benchmarks.timing import Verdicts, clean_installation, megabytes, ratio, run, seconds
from vibe_hooks.git.hook_setup import configured_hooks
from vibe_hooks.git.repository import Repository

RECORDS = ENTRIES = 100_000
OTHERS = 100
TAGS = 300
_CLAIM = "\n## C-{0:03}\n- **Text:** Batch {0} rose\n- **Status:** UNVERIFIED\n"
_ENTRY = "\n### 2025-01-01T00:00:00.{0:03}Z | TOOL_USE\n- **Action:** Ran make\n- **Id:** {1:08x}\n"
_serial = count(1)


class Bench:
    """A repository with a HOME of its own. Each act returns the hook's arguments and input."""

    def __init__(self, folder: Path, python: str) -> None:
        self.home, self.root, self.python = folder, folder / "repo", python
        self.root.mkdir(parents=True)
        (folder / ".gitconfig").write_bytes((folder.parent / ".gitconfig").read_bytes())
        ask = "import shlex, vibe_hooks.installation as i; print(shlex.join(i.hook_argv()))"
        self.hook = shlex.split(run([python, "-P", "-c", ask]).decode())
        self._claims = count(1)
        self.journal = self.root / ".git/vibe-hooks/journal.jsonl"
        self.git("init", "-q")
        self.vibe("research", "init", "Does it rise?")
        (self.root / ".vibe-check").mkdir(exist_ok=True)
        (self.root / ".vibe-check/config.toml").write_text("[session]\ntrailer = true\n")
        self.commit()

    def run(self, *argv: str | Path, stdin: bytes = b"") -> str:
        os.environ["HOME"] = str(self.home)
        return run(argv, self.root, stdin).decode().strip()

    def git(self, *args: str, stdin: bytes = b"") -> str:
        return self.run("git", *args, stdin=stdin)

    def vibe(self, *args: str) -> str:
        return self.run(self.python, "-m", "vibe_hooks", *args)

    def append(self, name: str, text: str) -> None:
        with open(self.root / name, "a") as file:
            file.write(text)

    def commit(self, *options: str) -> None:
        self.append("app.py", f"value_{next(_serial)} = compute()\n")
        self.git("add", "-A")
        self.git("commit", "-qm", "Add a value", *options)

    def message(self) -> tuple[list[str], str]:
        (self.root / ".git/COMMIT_EDITMSG").write_text("Add a value\n")
        return ["prepare-commit-msg", ".git/COMMIT_EDITMSG", "message"], ""

    def new_commit(self) -> tuple[list[str], str]:
        self.commit()
        return ["post-commit"], ""

    def commit_after_missed_ones(self) -> tuple[list[str], str]:
        self.commit()
        self.commit()
        return self.new_commit()

    def attempt(self) -> tuple[list[str], str]:
        (self.root / "login.py").write_text(f"def login():\n    return check({next(_serial)})\n")
        self.git("add", "login.py")
        self.git("commit", "-qm", "Try again, as the login still fails")
        return ["post-commit"], ""

    def amend(self) -> tuple[list[str], str]:
        self.commit("--amend")
        return ["post-commit"], ""

    def push_of_a_claim(self, tags: int = 0) -> tuple[list[str], str]:
        old = self.git("rev-parse", "HEAD")
        self.append(".vibe-science/CLAIM-LEDGER.md", _CLAIM.format(next(self._claims)))
        self.commit()
        committer = f"committer Dev <dev@example.com> {int(time.time())} +0000"
        stream = f"reset refs/heads/tagged\nfrom {self.git('rev-parse', 'HEAD')}\n"
        stream += f"commit refs/heads/tagged\n{committer}\ndata 0\n" * tags
        self.git("fast-import", "--quiet", "--force", stdin=stream.encode())
        tip, *tagged = self.git("rev-list", f"{old}..tagged").split()
        lines = [f"main {tip} refs/heads/main {old}"]
        lines += [f"v{at} {commit} refs/tags/v{at} {'0' * 40}" for at, commit in enumerate(tagged)]
        return ["pre-push", "origin", "url"], "\n".join(lines)

    def event(self, name: str, **fields: object) -> tuple[list[str], str]:
        known = {"session_id": "s", "cwd": str(self.root), "hook_event_name": name}
        return ["claude"], json.dumps(known | fields)

    def edit(self) -> tuple[list[str], str]:
        name = f"part_{next(_serial)}.py"
        self.append(name, "value = 1\n")
        written = {"file_path": str(self.root / name), "content": "value = 1\n"}
        return self.event("PostToolUse", tool_name="Write", tool_input=written)

    def failed_command(self) -> tuple[list[str], str]:
        error = f"Exit code 1\nFAILED tests/test_app.py::test_{next(_serial)}"
        call = {"tool_name": "Bash", "tool_input": {"command": "pytest -q"}}
        return self.event("PostToolUseFailure", error=error, **call)

    def wait(self, act: "Act") -> float:
        args, given = act(self)
        env = os.environ | {"HOME": str(self.home)}
        start = time.perf_counter()
        done = subprocess.run(
            [*self.hook, *args], cwd=self.root, env=env, input=given.encode(), capture_output=True
        )
        elapsed = time.perf_counter() - start
        if done.returncode or b"could not run" in done.stderr:  # a hook that breaks is quick too
            raise SystemExit(done.stderr.decode())
        return elapsed

    def commit_hooks(self) -> Callable[[], float]:
        """Install them, and time them as git starts them: from its config, or else from a file."""
        self.vibe("install")
        hooks = configured_hooks(Repository.at(str(self.root)))
        configured = {hook.event: hook.command for hook in hooks}

        def start(hook: str, *args: str) -> float:
            if hook in configured:
                return seconds(["sh", "-c", f'{configured[hook]} "$@"', hook, *args], self.root)
            return seconds([f".git/hooks/{hook}", *args], self.root)

        def both() -> float:
            os.environ["VIBE_HOOKS"] = "0"
            self.commit()
            del os.environ["VIBE_HOOKS"]
            return start(*self.message()[0]) + start("post-commit")

        return both

    def memory(self, act: "Act") -> float:
        args, given = act(self)
        (self.home / "input").write_text(given)
        os.environ["HOME"] = str(self.home)
        line = f"exec {shlex.join([*self.hook, *args])} < ../input 2> /dev/null"
        return megabytes(["sh", "-c", line], self.root)


Act = Callable[[Bench], tuple[list[str], str]]
ACTS: dict[str, Act] = {
    "prepare-commit-msg, with a trailer": Bench.message,
    "post-commit": Bench.new_commit,
    "post-commit after missed ones": Bench.commit_after_missed_ones,
    "post-commit in a spiral": Bench.attempt,
    "post-commit of an amend": Bench.amend,
    "pre-push of a claim": Bench.push_of_a_claim,
    "an agent's start": lambda bench: bench.event("SessionStart", source="startup"),
    "a prompt": lambda bench: bench.event("UserPromptSubmit", prompt="Fix the parser's build"),
    "an edit": Bench.edit,
    "a failed command": Bench.failed_command,
    "a compaction": lambda bench: bench.event("PreCompact", trigger="auto"),
    "a stop": lambda bench: bench.event("Stop"),
    "an agent's end": lambda bench: bench.event("SessionEnd", reason="other"),
}


def _copy(text: str, session: str) -> str:
    """As if another session had written it, with one of 40 lessons."""
    number = next(_serial)
    return text.replace(session, f"{number:012x}").replace("LESSON", f"part{number % 40}")


def pile_up(bench: Bench) -> None:
    """Multiply what one real session wrote: its own records, its agent's and its hooks'."""
    started = json.loads(bench.vibe("session", "start", "--level", "3", "--format", "json"))
    for act in [Bench.attempt] * 3 + list(ACTS.values()):
        bench.wait(act)
    bench.vibe("session", "error", "--build", "--message", "the parser of LESSON does not build")
    bench.vibe("session", "end", "--retro", '{"lessons": ["Check LESSON first"]}')
    session = started["session"]["id"]
    [shared] = bench.home.glob(".vibe-check/vibe-hooks/learnings-*.json")
    document = json.loads(shared.read_text())
    document["evidence"] *= 20
    for number in range(OTHERS):
        text = _copy(json.dumps(document), session)
        shared.with_name(f"learnings-{number:016x}.json").write_text(text)
        (shared.parent / "repositories" / f"{number:016x}").write_text("/gone/.git\0/gone")
    sample = bench.journal.read_text()
    rounds = -(-RECORDS // sample.count("\n"))
    bench.journal.write_text("".join(_copy(sample, session) for _ in range(rounds)))
    entries = (_ENTRY.format(number % 1000, number) for number in range(ENTRIES))
    bench.append(".vibe-science/SPINE.md", "".join(entries))
    bench.commit()


def main(words: list[str]) -> None:
    def is_wanted(what: str) -> bool:
        return not words or any(word in what for word in words)

    verdicts = Verdicts()
    with clean_installation() as (folder, python):
        new, old = Bench(folder / "new", python), Bench(folder / "old", python)
        pile_up(old)
        for bench in (new, old):
            bench.vibe("session", "start", "--level", "3")
        for what in filter(is_wanted, ACTS):
            act = ACTS[what]
            slowing = ratio(partial(old.wait, act), partial(new.wait, act), 9)
            verdicts.at_most(f"{what}: old / new", slowing, 1.5)
            verdicts.at_most(f"{what}: MB", old.memory(act), 40)
        what = f"pre-push with {TAGS} tags on new commits / without"
        if is_wanted(what):
            tagged = partial(Bench.push_of_a_claim, tags=TAGS)
            slowing = ratio(partial(old.wait, tagged), partial(old.wait, Bench.push_of_a_claim), 5)
            verdicts.at_most(what, slowing, 1.5)
        what = "the two commit hooks as installed, old / python -c pass"
        if is_wanted(what):
            (old.root / ".vibe-check/config.toml").unlink()
            both = ratio(old.commit_hooks(), partial(seconds, [python, "-c", "pass"]))
            verdicts.at_most(what, both, 4)
    verdicts.exit()


if __name__ == "__main__":
    main(sys.argv[1:])
