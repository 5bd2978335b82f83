"""What the pre-push hook costs: `python -m benchmarks.push`."""

import shlex
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.timing import Verdicts, clean_installation, ratio, run, seconds

_CLAIM = """
## C-{0:03}
- **Text:** Batch {0} rose
- **Type:** descriptive
- **Evidence:** doi:10.5555/dough.{0}
- **Confidence:** 0.50
- **Status:** VERIFIED
- **Reviewer2:** ENS-20260310-001
"""
_REVIEW = "review_id: ENS-20260310-001\nclaims_reviewed:\n{}decision: ACCEPT\n"


def _push(folder: Path, hook: list[str], claims: int) -> Callable[[], float]:
    """Times the hook on a commit that adds one claim to this many; with none, a line of code."""
    repo = folder / f"claims-{claims}"
    path = repo / (".vibe-science/CLAIM-LEDGER.md" if claims else "notes.txt")
    path.parent.mkdir(parents=True)
    run(["git", "init", "-q"], repo)
    if claims:
        reviewed = "".join(f"- C-{number:03}\n" for number in range(1, claims + 2))
        (path.parent / "reviews").mkdir()
        (path.parent / "reviews/r.md").write_text(_REVIEW.format(reviewed))
    for count in (claims, claims + 1):
        path.write_text("".join(map(_CLAIM.format, range(1, count + 1))))
        run(["git", "add", "-A"], repo)
        run(["git", "commit", "-qm", "Add a claim"], repo)
    new, old = run(["git", "rev-parse", "HEAD", "HEAD~"], repo).decode().split()
    refs = f"refs/heads/main {new} refs/heads/main {old}\n".encode()

    def timed() -> float:
        start = time.perf_counter()
        run([*hook, "pre-push", "origin", "url"], repo, refs)
        return time.perf_counter() - start

    return timed


def main() -> None:
    verdicts = Verdicts()
    with clean_installation() as (folder, python):
        ask = "import shlex, vibe_hooks.installation as i; print(shlex.join(i.hook_argv()))"
        hook = shlex.split(run([python, "-P", "-c", ask]).decode())
        none, few, many, most = (_push(folder, hook, n) for n in (0, 10, 1_000, 10_000))

        def bare() -> float:
            return seconds([python, "-c", "pass"])

        verdicts.at_most("pre-push, no research folder / python -c pass", ratio(none, bare), 3)
        verdicts.note("pre-push, 10 claims / python -c pass", ratio(few, bare, 9))
        verdicts.at_most("pre-push, 10,000 claims / 1,000 claims", ratio(most, many, 3), 12)
    verdicts.exit()


if __name__ == "__main__":
    main()
