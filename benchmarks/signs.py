"""How rare the inner-loop signs are, on any histories, pooled.

    python -m benchmarks.signs [--list] REPOSITORY...

A public history has no plans and no recorded failures, so only the sign that is judged
from diffs can be counted. `--list` prints each sighting, to be read with `git show`.
"""

import json
import sys
from collections import Counter
from datetime import datetime

from benchmarks.timing import Verdicts, run

_WHOLE = ("report", "HEAD", "--all-authors", "--format", "json")


def _holds(stretch: dict[str, str], time: str) -> bool:
    started, at, ended = map(datetime.fromisoformat, (stretch["started"], time, stretch["ended"]))
    return started <= at <= ended


def count(repository: str, listing: bool) -> Counter[str]:
    """Stretches: all, the long ones, those with each sign, and those with any."""
    report = json.loads(run([sys.executable, "-m", "vibe_hooks", "-C", repository, *_WHOLE]))
    long = [stretch for stretch in report["stretches"] if stretch["commits"] >= 3]
    counts = Counter({"all": len(report["stretches"]), "long": len(long)})
    flagged: set[int] = set()
    for sign in (sign for sign in report["signs"] if not sign["not_judged"]):
        times = [sighting["time"] for sighting in sign["sightings"]]
        own = {at for at, stretch in enumerate(long) if any(_holds(stretch, t) for t in times)}
        counts[sign["kind"]] = len(own)
        flagged |= own
        for each in sign["sightings"] if listing else ():
            print(f"  {each['path']}: {each['fact']}", *(id[:10] for id in each["commits"]))
    counts["any"] = len(flagged)
    return counts


def main(arguments: list[str]) -> None:
    repositories = [argument for argument in arguments if argument != "--list"]
    if not repositories:
        sys.exit(__doc__)
    pooled: Counter[str] = Counter()
    for repository in repositories:
        counts = count(repository, "--list" in arguments)
        print(repository, ", ".join(f"{name} {number}" for name, number in counts.items()))
        pooled.update(counts)
    print("pooled", ", ".join(f"{name} {number}" for name, number in pooled.items()))
    verdicts = Verdicts()
    verdicts.at_most("% of stretches with a sign", 100 * pooled["any"] / pooled["all"], 5)
    share = 100 * pooled["any"] / max(1, pooled["long"])
    verdicts.at_most("% of stretches of 3 commits or more with a sign", share, 10)
    verdicts.exit()


if __name__ == "__main__":
    main(sys.argv[1:])
