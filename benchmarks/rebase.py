"""What the native hooks add to a rebase: python -m benchmarks.rebase"""

from pathlib import Path

from benchmarks.histories import simulated_repository
from benchmarks.timing import Verdicts, clean_installation, ratio, run, seconds

COMMITS = 200


def rebase(repo: Path) -> float:
    return seconds(["git", "rebase", "-q", "--force-rebase", f"HEAD~{COMMITS}"], repo)


def main() -> None:
    verdicts = Verdicts()
    with clean_installation() as (folder, python):
        bare = simulated_repository(folder / "bare", COMMITS + 1)
        hooked = simulated_repository(folder / "hooked", COMMITS + 1)
        run([python, "-m", "vibe_hooks", "install"], hooked)
        figure = ratio(lambda: rebase(hooked), lambda: rebase(bare), 7)
        verdicts.at_most(f"a rebase of {COMMITS} commits / with no hooks", figure, 3)
    verdicts.exit()


if __name__ == "__main__":
    main()
