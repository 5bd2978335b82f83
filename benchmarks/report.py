"""A report against the `git log` beneath it: over a whole history, and over its busiest week.

    python -m benchmarks.report REPOSITORY...

The limits are meant for long histories, such as Aider-AI/aider and, for its many merges,
git-ai-project/git-ai. Where git needs a tenth of a second, Python's start alone exceeds them.
"""

import sys
from collections import Counter
from functools import partial
from pathlib import Path

from benchmarks.timing import Verdicts, clean_installation, megabytes, ratio, run, seconds
from vibe_hooks.clock import DAY, iso

_ROUNDS = 3
_WEEK = 7 * DAY
_WEEKS_READ = 5
_LOG = ("git", "log", "-p", "-U0")


def end_of_busiest_week(repository: Path) -> int:
    times = run(["git", "log", "--format=%ct"], repository).split()
    ((week, _),) = Counter(int(time) // _WEEK for time in times).most_common(1)
    return (week + 1) * _WEEK


def judge(verdicts: Verdicts, repository: Path, python: str, output: Path) -> None:
    report = [python, "-I", "-m", "vibe_hooks", "report", "--all-authors", f"--output={output}"]
    whole = [*report, "--since=2000-01-01"]
    page = [*whole, "--format=html"]
    end = end_of_busiest_week(repository)
    until, since = f"--until={iso(end)}", f"--since={iso(end - _WEEKS_READ * _WEEK)}"
    for name, argv, log, limit in (
        ("a week", [*report, until], [*_LOG, since, until], 2),
        ("all of it", whole, _LOG, 1.7),
        ("all of it as a page", page, _LOG, 3),
    ):
        pair = (partial(seconds, each, repository) for each in (argv, log))
        verdicts.at_most(f"{repository.name}: {name} / git log", ratio(*pair, _ROUNDS), limit)
    verdicts.at_most(f"{repository.name}: the page, peak MB", megabytes(page, repository), 300)
    verdicts.at_most(f"{repository.name}: the page, MB", output.stat().st_size / 1e6, 5)


def main(repositories: list[Path]) -> None:
    verdicts = Verdicts()
    with clean_installation() as (folder, python):
        for repository in repositories:
            judge(verdicts, repository, python, folder / "report")
    verdicts.exit()


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main([Path(argument).resolve() for argument in sys.argv[1:]])
