"""What the native post-commit hook costs: python -m benchmarks.post_commit [--year]"""

import itertools
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.histories import FILES, LINES, simulated_repository
from benchmarks.timing import Verdicts, clean_installation, megabytes, ratio, run, seconds

HOOK = ".git/hooks/post-commit"
_serial = itertools.count()


def commit_unseen(repo: Path, *options: str, same_line: bool = False, at: int = 0) -> None:
    """Change one line and commit it with the hooks off."""
    number = next(_serial)
    which, line = (0, 0) if same_line else (number % FILES, number // FILES % LINES)
    file = repo / f"src/part_{which % 8}/module_{which}.py"
    lines = file.read_text().splitlines(keepends=True)
    lines[line] = f"edited = again({number})\n"
    file.write_text("".join(lines))
    dates = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), f"@{at} +0000") if at else {}
    env = os.environ | {"VIBE_HOOKS": "0"} | dates
    subprocess.run(["git", "commit", "-qam", "edit", *options], cwd=repo, env=env, check=True)


def hook_time(repo: Path, *options: str, same_line: bool = False) -> Callable[[], float]:
    def measure() -> float:
        commit_unseen(repo, *options, same_line=same_line)
        return seconds([HOOK], repo)

    return measure


def first_run(repo: Path) -> float:
    shutil.rmtree(repo / ".vibe-check", ignore_errors=True)
    return hook_time(repo)()


def bulk_commit(repo: Path) -> float:
    for number in range(5000):
        (repo / f"file_{number}.py").write_text(f"value = {next(_serial)}\n" * 20)
    run(["git", "add", "-A"], repo)
    return seconds(["git", "commit", "-qm", "bulk"], repo)


def simulate_year(repo: Path) -> list[float]:
    """250 days of 16 commits and 4 amends, each seen by the hook. The cache's MB by quarter."""
    sizes = []
    start = int(time.time()) - 365 * 86400
    for day in range(250):
        for number in range(20):
            at = start + day * 126_000 + number * 900
            commit_unseen(repo, *(["--amend"] if number % 5 == 4 else []), at=at)
            run([HOOK], repo)
        if day in (62, 124, 186, 249):
            sizes.append(sum(f.stat().st_size for f in repo.glob(".vibe-check/cache/*/*")) / 1e6)
    return sizes


def main(year: bool) -> None:
    verdicts = Verdicts()
    with clean_installation() as (folder, python):

        def installed(name: str, commits: int) -> Path:
            repo = simulated_repository(folder / name, commits)
            run([python, "-m", "vibe_hooks", "install"], repo)
            return repo

        def bare() -> float:
            return seconds([python, "-c", "pass"])

        small, large = installed("small", 100), installed("large", 100_000)
        verdicts.at_most("a commit / python -c pass", ratio(hook_time(small), bare), 3.5)
        spiral = ratio(hook_time(small, same_line=True), bare)
        verdicts.at_most("a commit with a one-line warning / python -c pass", spiral, 4)
        verdicts.note("an amend / python -c pass", ratio(hook_time(small, "--amend"), bare))
        verdicts.at_most(
            "at 100,000 commits / at 100", ratio(hook_time(large), hook_time(small)), 1.2
        )
        cold = ratio(lambda: first_run(large), bare, 5)
        verdicts.at_most("first run at 100,000 commits / python -c pass", cold, 100)
        commit_unseen(large)
        verdicts.at_most("memory, MB", megabytes([HOOK], large), 40)
        (small / "pyproject.toml").write_text("[tool.vibe-hooks.spiral]\nexclude = ['*.sql']\n")
        verdicts.at_most(
            "a commit, with settings / python -c pass", ratio(hook_time(small), bare), 3.5
        )

        ours, empty = installed("ours", 1), simulated_repository(folder / "empty", 1)
        (empty / HOOK).write_text(f'#!/bin/sh\nexec "{python}" -c pass\n')
        (empty / HOOK).chmod(0o755)
        bulk = ratio(lambda: bulk_commit(ours), lambda: bulk_commit(empty), 5)
        verdicts.at_most("git commit of 5,000 files / with an empty Python hook", bulk, 3)

        if year:
            used, new = installed("used", 1), installed("new", 100)
            for quarter, size in enumerate(simulate_year(used), 1):
                verdicts.note(f"cache after quarter {quarter} of a simulated year, MB", size)
            verdicts.at_most("after that year / new", ratio(hook_time(used), hook_time(new)), 1.2)
    verdicts.exit()


if __name__ == "__main__":
    main(year="--year" in sys.argv)
