"""`replay` against the git log beneath it: python -m benchmarks.replay [REPOSITORY...]

Without a repository it takes a simulated one of 20,000 small commits.
"""

import sys
from functools import partial
from pathlib import Path

from benchmarks.histories import simulated_repository
from benchmarks.timing import Verdicts, clean_installation, ratio, seconds


def main(repositories: list[Path]) -> None:
    verdicts = Verdicts()
    with clean_installation() as (folder, python):
        for repo in repositories or [simulated_repository(folder / "simulated", 20_000)]:
            replay = partial(
                seconds, [python, "-m", "vibe_hooks", "replay", "--format", "json"], repo
            )
            log = partial(seconds, ["git", "log", "-p", "-U0"], repo)
            verdicts.at_most(f"{repo.name}: replay / git log -p -U0", ratio(replay, log, 5), 1.5)
    verdicts.exit()


if __name__ == "__main__":
    main([Path(name).resolve() for name in sys.argv[1:]])
