"""How `claims check` scales, what the commit hook costs, and what pins add to a push.

Run: python -m benchmarks.claims
"""

import shlex
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.timing import Verdicts, clean_installation, megabytes, ratio, run, seconds

_HEADING = """## {id}
- **Text:** Treatment {n} lowers the wear of chain {n}
- **Type:** INFERENCE
- **Evidence:** [06-runs/run-{n}/metrics.json], [DOI:10.5555/chain.{n}]
- **Confidence:** 0.80 (E=1.0, R=0.8, C=0.8, K=0.8, D=1.0)
- **Status:** ROBUST
- **Confounder Harness:**
  - Raw: +0.31
  - Conditioned: +0.27
  - Matched: +0.24
  - Harness Verdict: ROBUST
- **Reviewer2:** ENS-20260310-001
- **counter_evidence_search:** DONE
- **Depends on:** {previous}
"""
_BLOCKS = """```vibe-claim
id: {id}
event_type: CREATED
confidence: 0.4
confounder_status: RAW
narrative: Treatment {n} lowers wear
```

```vibe-claim
id: {id}
event_type: R2_REVIEWED
r2_verdict: DEFER
```
"""
_LINE = '- {id}: "Treatment {n} lowers wear" (Type: DATA, Status: DRAFT, Confidence: 0.4)\n'
_ROW = "| ID | Text | Status | Confidence |\n|-|-|-|-|\n| {id} | Treatment {n} | DRAFT | 0.4 |\n"
_STUDY = (
    "research init 'Does oil lower wear?'",
    "install",
    "claims add 'Oil lowers wear' --type causal --evidence results/"
    " raw=0.4 conditioned=0.35 matched=0.3",
    "research review verdict C-001 pass --by Dev --reason 'It holds'",
    "claims promote C-001 --components E=1,R=.8,C=.8,K=.8,D=1"
    " --searched 'arXiv: oil' --tested 'Hold out: 0.3'",
)


def ledger(claims: int) -> str:
    """A sound ledger in which the four forms take turns."""
    forms = (_HEADING, _BLOCKS, _LINE, _ROW)
    return "\n".join(
        forms[n % 4].format(id=f"C-{n + 1:03}", n=n, previous=f"C-{n:03}" if n else "none")
        for n in range(claims)
    )


def repository(folder: Path, python: str, claims: int) -> Path:
    """500 source files, one of them staged, and the native hooks."""
    for number in range(500):
        path = folder / f"package{number % 20}" / f"module{number}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"VALUE = {number}\n")
    if claims:
        (folder / ".vibe-science").mkdir()
        (folder / ".vibe-science" / "CLAIM-LEDGER.md").write_text(ledger(claims))
    for args in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "Start"]):
        run(["git", *args], folder)
    (folder / "package0" / "module0.py").write_text("VALUE = None\n")
    run(["git", "add", "-A"], folder)
    run([python, "-m", "vibe_hooks", "install"], folder)
    return folder


def study(folder: Path, python: str, kilobytes: int) -> Path:
    """A promoted claim that is pinned to its result and to ten files of this size."""
    (folder / "results").mkdir(parents=True)
    for number in range(10):
        (folder / "results" / f"part{number}.txt").write_text(f"{number:999}\n" * kilobytes)
    (folder / "results/wear.json").write_text('{"raw": 0.4, "conditioned": 0.35, "matched": 0.3}')
    run(["git", "init", "-q"], folder)
    for command in _STUDY:
        run([python, "-m", "vibe_hooks", *shlex.split(command)], folder)
    run(["git", "add", "-A"], folder)
    run(["git", "commit", "-qm", "Verify a claim"], folder)
    return folder


def pusher(folder: Path, hook: list[str]) -> Callable[[], float]:
    """Times the pre-push hook on one more commit, which changes no evidence."""
    (folder / ".vibe-science" / "notes.md").write_text("A note\n")
    run(["git", "add", "-A"], folder)
    run(["git", "commit", "-qm", "Add a note"], folder)
    new, old = run(["git", "rev-parse", "HEAD", "HEAD~"], folder).decode().split()
    refs = f"refs/heads/main {new} refs/heads/main {old}\n".encode()

    def timed() -> float:
        start = time.perf_counter()
        run([*hook, "pre-push", "origin", "url"], folder, refs)
        return time.perf_counter() - start

    return timed


def main() -> None:
    verdicts = Verdicts()
    with clean_installation() as (scratch, python):
        plain, small, large = (repository(scratch / f"r{n}", python, n) for n in (0, 1000, 10000))
        bare = partial(seconds, [python, "-c", "pass"])
        probe = "from vibe_hooks.installation import hook_argv; print(*hook_argv(), sep='\\n')"
        direct = [*run([python, "-c", probe], scratch).decode().splitlines(), "prepare-commit-msg"]
        native = ["sh", ".git/hooks/prepare-commit-msg", ".git/COMMIT_EDITMSG", "message"]
        for name, folder, limit in (
            ("no research folder", plain, 1.5),
            ("10,000 claims", large, 3),
        ):
            for way, argv in (("native hook", native), ("its Python alone", direct)):
                figure = ratio(partial(seconds, argv, folder), bare)
                verdicts.at_most(f"{way}, code staged, {name} / python -c pass", figure, limit)

        check = [python, "-m", "vibe_hooks", "claims", "check"]
        growth = ratio(partial(seconds, check, large), partial(seconds, check, small), 3)
        verdicts.at_most("claims check, 10,000 / 1,000 claims", growth, 12)
        verdicts.note("claims check, 10,000 claims, MB", megabytes(check, large))

        for name, folder in (
            ("a ledger of 41 claims", repository(scratch / "usual", python, 40)),
            ("the ledger of a study", study(scratch / "study", python, 1)),
        ):
            run(
                [python, "-m", "vibe_hooks", "claims", "add", "More", "--confidence", "0.3"], folder
            )
            run(["git", "add", "-A"], folder)
            staged = ratio(partial(seconds, native, folder), bare, 15)
            verdicts.at_most(f"native hook, {name} staged / python -c pass", staged, 10)

        light, heavy = (
            pusher(study(scratch / f"s{size}", python, size), direct[:-1]) for size in (1, 20_000)
        )
        verdicts.at_most(
            "pre-push, 200 MB of pinned evidence / 10 kB", ratio(heavy, light, 9), 1.15
        )
    verdicts.exit()


if __name__ == "__main__":
    main()
