"""How `claims check` scales, and what the commit hook costs when no research file is staged.

Run: python -m benchmarks.claims
"""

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

        usual = repository(scratch / "usual", python, 40)
        run([python, "-m", "vibe_hooks", "claims", "add", "One more", "--confidence", "0.3"], usual)
        run(["git", "add", "-A"], usual)
        staged = ratio(partial(seconds, native, usual), bare, 7)
        verdicts.note("native hook, a ledger of 41 claims staged / python -c pass", staged)
    verdicts.exit()


if __name__ == "__main__":
    main()
