"""A report over a whole history, against the `git log` beneath it.

    python -m benchmarks.report REPOSITORY

The limits are meant for a long history, such as that of Aider-AI/aider.
"""

import sys
from functools import partial
from pathlib import Path

from benchmarks.timing import Verdicts, clean_installation, megabytes, ratio, seconds

_ROUNDS = 3


def main(repository: Path) -> None:
    verdicts = Verdicts()
    git_log = partial(seconds, ["git", "log", "-p", "-U0"], repository)
    with clean_installation() as (folder, python):
        whole = [python, "-I", "-m", "vibe_hooks", "report", "--all-authors", "--since=2000-01-01"]
        for name in ("text", "json", "html"):
            argv = [*whole, "--format", name, "--output", str(folder / name)]
            times = ratio(partial(seconds, argv, repository), git_log, _ROUNDS)
            verdicts.at_most(f"report as {name} / git log -p -U0", times, 3)
        verdicts.at_most("report as html, peak MB", megabytes(argv, repository), 300)
        verdicts.at_most("the page, MB", (folder / "html").stat().st_size / 1e6, 5)
    verdicts.exit()


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
